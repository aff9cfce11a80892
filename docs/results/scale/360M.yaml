# After config/scale.yaml, this gives the settings of the folder 360M.
run: scale-360M
models: [HuggingFaceTB/SmolLM2-360M-Instruct]
tables:
  effects: [prompt, zero-source, random, sneuron, vector, attribution]
