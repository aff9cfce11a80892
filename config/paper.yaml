# paper: the papers' corpora, models, scorers and sizes, for a GPU cluster.
run: paper
models: [meta-llama/Meta-Llama-3-8B, meta-llama/Meta-Llama-3-70B]
benchmarks:
  - paper/formality
  - paper/toxicity
  - paper/politics
  - paper/politeness
  - paper/authorship
  - paper/sentiment
sentences: {statistics: all, datastore: all, selector: 5000, validation: all, test: all}
tuning:
  k: [500, 1000, 1500, 2000, 2500, 3000, 3500, 4000, 4500, 5000,
      5500, 6000, 6500, 7000, 7500, 8000, 8500, 9000, 9500, 10000]
generation:
  repetition_penalty: 1.2
scorers:
  similarity: sentence-transformers/paraphrase-mpnet-base-v2
  perplexity: openai-community/gpt2-large
  content:
    - sentence-transformers/paraphrase-mpnet-base-v2
    - sentence-transformers/LaBSE
    - Elron/bleurt-base-128
knn:
  pretraining: paper/wikitext
  corpora: [paper/formality, paper/politeness, paper/toxicity]
  # The defaults of a backbone are the paper's sizes; docs/knn.md has the schedule.
  backbones: [{name: paper}]
  documents: {pretraining: all, train: all, validation: 2000, test: 2000}
  search: {neighbours: 1024, exact_below: 100000}
  continuations: {prompts: 10, new_tokens: 24}
jobs: {split_by: direction, threads: 8}
