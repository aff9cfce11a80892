# quick: see everything work, in minutes. Its numbers prove nothing.
# Every run starts from this file, so the other presets set each key that it sets.
run: quick
models: [HuggingFaceTB/SmolLM2-135M-Instruct]
benchmarks:
  - sample/formality
  - sample/toxicity
  - sample/politics
  - sample/politeness
  - sample/authorship
  - sample/sentiment
sentences: {statistics: 40, validation: 3, test: 4}
tuning:
  k: [500, 2000]
scorers:
  similarity: sentence-transformers/all-MiniLM-L6-v2
  perplexity: distilbert/distilgpt2
  content: [sentence-transformers/all-MiniLM-L6-v2, chrf]
jobs: {split_by: run}
