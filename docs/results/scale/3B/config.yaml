run: scale-3B
seed: 0
seeds: []
targets:
- scaling
models:
- HuggingFaceTB/SmolLM3-3B
benchmarks:
- name: formality
  corpus: Pavlick formality scores
  credit: Pavlick and Tetreault 2016
  terms: CC BY 3.0; a third party's copy
  stand_in_for: GYAFC
  styles:
  - informal
  - formal
  sources:
  - table:
      path: formality/pavlick/answers
      url: https://raw.githubusercontent.com/IgorFreik/Formality_Detection/83c3a0272017ab8d7d3a8344787d0c6d6b507050/data/answers
      sha256: 51fd5613f11afa28000291b6c1c0d223d87a5fd8429235cebea625052de330ec
    quoted: false
    text: 4
    score: 1
    thresholds:
      informal:
        max: -1.0
      formal:
        min: 1.0
  - table:
      path: formality/pavlick/blog
      url: https://raw.githubusercontent.com/IgorFreik/Formality_Detection/83c3a0272017ab8d7d3a8344787d0c6d6b507050/data/blog
      sha256: 2a4364ed191c40b7b40a3f70bd0cb2bda6fdf9a81a446bded98c4178f805c6cf
      encoding: cp1252
    quoted: false
    text: 4
    score: 1
    thresholds:
      informal:
        max: -1.0
      formal:
        min: 1.0
  - table:
      path: formality/pavlick/email
      url: https://raw.githubusercontent.com/IgorFreik/Formality_Detection/83c3a0272017ab8d7d3a8344787d0c6d6b507050/data/email
      sha256: e78f57a5fd854d99f51170da5403faeb1b9e1d7718100d7197c97ed2e5ca1009
    quoted: false
    text: 4
    score: 1
    thresholds:
      informal:
        max: -1.0
      formal:
        min: 1.0
  - table:
      path: formality/pavlick/news
      url: https://raw.githubusercontent.com/IgorFreik/Formality_Detection/83c3a0272017ab8d7d3a8344787d0c6d6b507050/data/news
      sha256: afc2b27bc30c00f541d8142599d75c377f917a0589139242098704758089896d
      encoding: cp1252
    quoted: false
    text: 4
    score: 1
    thresholds:
      informal:
        max: -1.0
      formal:
        min: 1.0
  cased: true
  cleaning:
    detokenize: true
  validation: 100
  test: 200
- name: toxicity
  corpus: ParaDetox
  credit: Logacheva et al. 2022
  terms: CC0
  offensive:
  - toxic
  styles:
  - toxic
  - neutral
  sources:
  - table:
      path: paradetox/paradetox.tsv
      url: https://raw.githubusercontent.com/s-nlp/paradetox/d97b17d0813539cf05c74f9cdb5e66372704ca57/paradetox/paradetox.tsv
      sha256: 6e5e80def7deaf4a3410f7de6c638c13f100ce5ece09ee84a47f6f14ab69a0cd
    columns:
      toxic: toxic
      neutral: neutral1
    references:
      toxic:
      - neutral2
      - neutral3
  cleaning:
    detokenize: true
    recase: true
  validation: 100
  test: 200
sentences:
  statistics: 200
  datastore: 600
  selector: 1500
  adapter: 400
  validation: 32
  test: 64
tuning:
  k:
  - 2419
  - 9675
  - 24188
  - 48375
  by: faithful
  grids:
    attribution:
      k:
      - 48
      - 145
      - 484
      - 1451
      scale:
      - 0.5
generation:
  instruction: Please transfer the following {source} style sentence into a {target}
    style sentence and maintain the meaning of the sentence.
  repetition_penalty: 1.0
  dtype: fastest
scorers:
  similarity: sentence-transformers/all-MiniLM-L6-v2
  perplexity: openai-community/gpt2
  nli: cross-encoder/nli-deberta-v3-small
  sts: cross-encoder/stsb-roberta-base
  fluency: FacebookAI/roberta-base
  judge: FacebookAI/roberta-base
  dtype: fastest
  content:
  - chrf
  evaluate: []
selector: intfloat/e5-small-v2
checker: cross-encoder/nli-MiniLM2-L6-H768
methods: {}
tables:
  effects:
  - prompt
  - zero-source
  - random
  - sneuron
  - vector
  - attribution
  driver:
  - prompt-driver
  - sneuron-driver
agreement:
  sets:
  - sgdd-tst
  - detox
  - shakespeare
  - yelp
  half: report
  sentences: 1000
knn: null
jobs:
  split_by: benchmark
  batch_size: auto
  threads: auto
