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
  # The defaults of a backbone are the paper's sizes. The rest is fairseq's transformer_lm_wiki103.
  backbones:
    - name: paper
      dropout: {residual: 0.3, attention: 0.1, relu: 0.1, softmax: 0.2}
      # 286,000 steps of 24 x 3072 tokens are 205 passes over WikiText-103.
      pretraining: {optimizer: nag, learning_rate: 1, warmup: 16000, decay: 270000,
                    epochs: 205, patience: 5, batches: 24}
  documents: {pretraining: all, train: all, validation: 2000, test: 2000}
  search: {neighbours: 1024, exact_below: 100000}
  continuations: {prompts: 10, new_tokens: 24}
jobs: {split_by: direction, threads: 8}
