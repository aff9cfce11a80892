# After config/scale.yaml, this gives the settings of the folder 1.7B.
models: [HuggingFaceTB/SmolLM2-1.7B-Instruct]
sentences: {statistics: 200, validation: 8, test: 32}
generation: {dtype: int8}
tables:
  effects: [prompt, zero-source, random, sneuron, vector]
  driver: [prompt-driver, sneuron-driver]
