# After config/open.yaml, this gives the settings of the folder 1.7B.
run: open-large
models: [HuggingFaceTB/SmolLM2-1.7B-Instruct]
benchmarks: [open/formality]
sentences: {statistics: 200}
methods:
  attribution-untuned: {mask: {ranking: attribution, k: 100, scale: 0.5}}
tables:
  untuned: [prompt, attribution-untuned]
knn: null
