# After config/scale.yaml, this gives the settings of the folder 3B-driver.
models: [HuggingFaceTB/SmolLM3-3B]
sentences: {statistics: 200, validation: 8, test: 32}
generation: {dtype: int8}
tables:
  effects: [prompt, zero-source, random, sneuron, vector]
  driver: [prompt-driver, sneuron-driver]
