# open: real corpora that anyone can download, on a laptop, in hours.
run: open
models: [HuggingFaceTB/SmolLM2-360M-Instruct]
benchmarks:
  - open/formality
  - open/toxicity
  - open/politics
  - open/politeness
  - open/authorship
  - open/sentiment
sentences: {statistics: 600, validation: 16, test: 64}
tuning:
  k: [500, 2000, 5000, 10000]
scorers:
  similarity: sentence-transformers/all-MiniLM-L6-v2
  perplexity: openai-community/gpt2
  content:
    - sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    - sentence-transformers/all-mpnet-base-v2
    - chrf
jobs: {split_by: benchmark}
