run: stored
models:
- none
benchmarks:
- sample/formality
scorers:
  similarity: a
  perplexity: b
knn:
  pretraining: sample/general
  corpora:
  - sample/politeness
  documents:
    pretraining: 20
    validation: 4
  backbones:
  - name: scratch
    layers: 1
    width: 16
    style_width: 4
    heads: 2
    ffn_width: 16
    cutoffs:
    - 50
    - 100
    pretraining:
      optimizer: adam
      learning_rate: 0.003
      epochs: 2
      batch_tokens: 128
jobs:
  split_by: run
