# After config/scale.yaml, this gives the settings of the folder 3B.
# Each k is that of the 360M model, in proportion to the neurons: 396,288 against 81,920.
run: scale-3B
models: [HuggingFaceTB/SmolLM3-3B]
sentences: {statistics: 200}
tuning:
  k: [2419, 9675, 24188, 48375]
  grids: {attribution: {k: [48, 145, 484, 1451], scale: [0.5]}}
tables:
  effects: [prompt, zero-source, random, sneuron, vector, attribution]
  driver: [prompt-driver, sneuron-driver]
