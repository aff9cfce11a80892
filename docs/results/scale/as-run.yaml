# After config/scale.yaml, and with one of its models, this gives the settings of that model's folder.
sentences: {statistics: 200, validation: 8}
generation: {dtype: int8}
scorers: {dtype: fastest}
tables:
  effects: [prompt, zero-source, random, sneuron, vector]
  driver: [prompt-driver, sneuron-driver]
