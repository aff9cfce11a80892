# scale: how the effects change with the model's size, on the corpora of `open`.
run: scale
targets: [scaling]
models:
  - HuggingFaceTB/SmolLM2-135M-Instruct
  - HuggingFaceTB/SmolLM2-360M-Instruct
  - HuggingFaceTB/SmolLM2-1.7B-Instruct
  - HuggingFaceTB/SmolLM3-3B
benchmarks:
  - open/formality
  - open/toxicity
  - open/politics
  - open/politeness
  - open/authorship
  - open/sentiment
sentences: {statistics: 600, datastore: 600, selector: 1500, validation: 32, test: 64}
tuning:
  k: [500, 2000, 5000, 10000]
generation:
  dtype: fastest
scorers:
  dtype: fastest
  similarity: sentence-transformers/all-MiniLM-L6-v2
  perplexity: openai-community/gpt2
  judge: FacebookAI/roberta-base
  content: [chrf]
knn: null
jobs: {split_by: run}
