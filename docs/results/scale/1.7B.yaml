# After config/scale.yaml, this gives the settings of the folder 1.7B.
# Each k is that of the 360M model, in proportion to the neurons: 196,608 against 81,920.
run: scale-1700M
models: [HuggingFaceTB/SmolLM2-1.7B-Instruct]
sentences: {statistics: 200}
tuning:
  k: [1200, 4800, 12000, 24000]
  grids: {attribution: {k: [24, 72, 240, 720], scale: [0.5]}}
tables:
  effects: [prompt, zero-source, random, sneuron, vector, attribution]
