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
sentences: {statistics: 20, datastore: 20, selector: 40, validation: 2, test: 2}
tuning:
  k: [500, 2000]
scorers:
  similarity: sentence-transformers/all-MiniLM-L6-v2
  perplexity: distilbert/distilgpt2
  content: [sentence-transformers/all-MiniLM-L6-v2, chrf]
knn:
  pretraining: sample/general
  corpora: [sample/formality, sample/politeness, sample/toxicity]
  backbones:
    - name: adapted
      model: distilbert/distilgpt2
      blocks: 1
      style_blocks: 4
      pretraining: {optimizer: adam, learning_rate: 0.0003, epochs: 1, batch_tokens: 256}
      finetuning: {learning_rate: 0.0003, epochs: 1, batch_tokens: 256}
    - name: scratch
      layers: 2
      width: 64
      style_width: 16
      heads: 4
      ffn_width: 128
      cutoffs: [100, 300]
      pretraining: {optimizer: adam, learning_rate: 0.003, epochs: 10, patience: 2, batch_tokens: 256}
      finetuning: {learning_rate: 0.002, epochs: 10, patience: 2, batch_tokens: 256}
  documents: {pretraining: 30, train: 40, validation: 4, test: 4}
  search: {neighbours: 64, exact_below: 1000}
  continuations: {prompts: 2, new_tokens: 12}
jobs: {split_by: run}
