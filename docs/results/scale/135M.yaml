# After config/scale.yaml, this gives the settings of the folder 135M.
# Each k is that of the 360M model, in proportion to the neurons: 46,080 against 81,920.
run: scale-135M
models: [HuggingFaceTB/SmolLM2-135M-Instruct]
tuning:
  k: [281, 1125, 2812, 5625]
  grids: {attribution: {k: [6, 17, 56, 169], scale: [0, 0.5, 0.75]}}
tables:
  effects: [prompt, zero-source, random, sneuron, vector, attribution]
