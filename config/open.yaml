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
sentences: {statistics: 600, datastore: 600, selector: 1500, validation: 16, test: 64}
tuning:
  k: [500, 2000, 5000, 10000]
generation:
  dtype: fastest
scorers:
  dtype: fastest
  similarity: sentence-transformers/all-MiniLM-L6-v2
  perplexity: openai-community/gpt2
  judge: FacebookAI/roberta-base
  content:
    - sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    - sentence-transformers/all-mpnet-base-v2
    - chrf
knn:
  pretraining: open/wikitext
  corpora: [open/formality, open/politeness, open/toxicity, open/sentiment, open/authorship]
  backbones:
    - name: adapted
      model: openai-community/gpt2
      blocks: 2
      style_blocks: 8
      dtype: fastest
      context: 256
      pretraining: {optimizer: adam, learning_rate: 0.0001, epochs: 1, batch_tokens: 512}
      finetuning: {learning_rate: 0.0002, epochs: 1, batch_tokens: 128}
    - name: scratch
      layers: 2
      width: 128
      style_width: 32
      heads: 4
      ffn_width: 512
      cutoffs: [1000, 5000]
      context: 256
      pretraining: {optimizer: adam, learning_rate: 0.002, epochs: 20, patience: 2, batch_tokens: 1024}
      finetuning: {learning_rate: 0.001, epochs: 20, patience: 2, batch_tokens: 512}
  documents: {pretraining: 400, train: 1600, validation: 60, test: 60}
  search: {neighbours: 256, exact_below: 20000}
  continuations: {prompts: 64, new_tokens: 20}
  survey: {prompts: 10}
jobs: {split_by: run}
