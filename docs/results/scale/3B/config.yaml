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
- name: politics
  corpus: RtGender (subset)
  credit: Voigt et al. 2018; Prabhumoye et al. 2018
  terms: Research use; a third party's subset
  styles:
  - democratic
  - republican
  sources:
  - files:
      democratic:
        path: political/democratic_only.dev.en
        url: https://raw.githubusercontent.com/YouzhiTian/Structured-Content-Preservation-for-Unsupervised-Text-Style-Transfer/5572acb001456f6c2a44b3a44fa1f3a816b9a0d2/data/political_data/democratic_only.dev.en
        sha256: 67b0e9358ff8b75a49c761ee3c0f4491fe85cadb486d535d29f814decd77f5b2
      republican:
        path: political/republican_only.dev.en
        url: https://raw.githubusercontent.com/YouzhiTian/Structured-Content-Preservation-for-Unsupervised-Text-Style-Transfer/5572acb001456f6c2a44b3a44fa1f3a816b9a0d2/data/political_data/republican_only.dev.en
        sha256: da2a8ac301562b521dc9922d9635ca030ee5e6dd3846183ae5848266df55ead9
    label_prefix: true
  opposite: true
  cleaning:
    detokenize: true
    recase: true
  validation: 100
  test: 200
- name: politeness
  corpus: Stanford Politeness
  credit: Danescu-Niculescu-Mizil et al. 2013
  terms: CC BY 4.0; a third party's copy
  stand_in_for: Politeness (Madaan et al.)
  offensive:
  - impolite
  styles:
  - impolite
  - polite
  sources:
  - table:
      path: stanford_politeness/wikipedia.annotated.csv
      url: https://raw.githubusercontent.com/extendann/Politeness-Detection/a6e82898b3e31ebdcfecdbe789ee2bad77c9096d/wikipedia.annotated.csv
      sha256: 8eedc1e09b044341d9a43943c72a2ab37add29cf0a0e7629aaec76fbbdc6a8ef
    text: Request
    score: Normalized Score
    quantiles:
      impolite:
        max: 0.25
      polite:
        min: 0.75
  - table:
      path: stanford_politeness/stack-exchange.annotated.csv
      url: https://raw.githubusercontent.com/extendann/Politeness-Detection/a6e82898b3e31ebdcfecdbe789ee2bad77c9096d/stack-exchange.annotated.csv
      sha256: 97c642c062d3c4702ef34a0954afab9b6ba520baed7d99b043339d7878076b5c
    text: Request
    score: Normalized Score
    quantiles:
      impolite:
        max: 0.25
      polite:
        min: 0.75
  cleaning:
    placeholders:
    - <url>
    - <person>
    judge_length: 240
  validation: 100
  test: 200
- name: authorship
  descriptions:
    shakespeare: Shakespearean
  corpus: Shakespeare (Jhamtani et al.)
  credit: Xu et al. 2012; Jhamtani et al. 2017
  terms: No licence stated
  styles:
  - shakespeare
  - modern
  sources:
  - files:
      shakespeare:
        path: shakespeare/jhamtani/train.original.nltktok
        url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/train.original.nltktok
        sha256: 50949f40c99e6892fae0965287c24d457588fcf34f677852f3b80ecb9dbdd295
      modern:
        path: shakespeare/jhamtani/train.modern.nltktok
        url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/train.modern.nltktok
        sha256: ff73ae895942fd2e45115a04365dc3ee85fc45dded4a49377c10a4b71adab7e8
    aligned: true
  - files:
      shakespeare:
        path: shakespeare/jhamtani/valid.original.nltktok
        url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/valid.original.nltktok
        sha256: 45b9e26c70f885bc43aa21c1a5b4d1698a3e13d44a5747c53dcdfd89ebaefee4
      modern:
        path: shakespeare/jhamtani/valid.modern.nltktok
        url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/valid.modern.nltktok
        sha256: 465a3b50335337a3ec3b0de414343c5cf38496901c16babf91f8b507905dff71
    aligned: true
    split: validation
  - files:
      shakespeare:
        path: shakespeare/jhamtani/test.original.nltktok
        url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/test.original.nltktok
        sha256: 69d7ae61648e8c886428aeacd6ca377cd86ab9ac011544fbd1417fb177db7790
      modern:
        path: shakespeare/jhamtani/test.modern.nltktok
        url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/test.modern.nltktok
        sha256: cb88dd58431a82667d222ca9e357e19896096e90f92add5123bc7320825b1035
    aligned: true
    split: test
  systems: shakespeare
  cleaning:
    detokenize: true
    recase: true
  validation: 100
  test: 200
- name: sentiment
  corpus: Yelp
  credit: Shen et al. 2017; Li et al. 2018
  terms: CC BY-SA 4.0 (Li et al.'s files)
  styles:
  - positive
  - negative
  sources:
  - files:
      positive:
        path: yelp/shen/sentiment.test.1
        url: https://raw.githubusercontent.com/shentianxiao/language-style-transfer/f078a9d342705ea62b04dd3ac5926d3467c2ac63/data/yelp/sentiment.test.1
        sha256: a66e0ec3f0e1230ad4d2c822750a381cf6d99a99fa9b5ae79546f21ff79ed5c3
      negative:
        path: yelp/shen/sentiment.test.0
        url: https://raw.githubusercontent.com/shentianxiao/language-style-transfer/f078a9d342705ea62b04dd3ac5926d3467c2ac63/data/yelp/sentiment.test.0
        sha256: b7466e8859e9948892a859af7938a82c801c99b69f884014082fd072a155bbf2
  - files:
      positive:
        path: yelp/li/sentiment.dev.1
        url: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/sentiment.dev.1
        sha256: b9c49b3b9b761cdd3daa3ca554aaaf97d3f3a46b264894f483704a8d6c143f07
      negative:
        path: yelp/li/sentiment.dev.0
        url: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/sentiment.dev.0
        sha256: 085ac5d10594f7a433c00c13a8cb10940a43b4a0d777d2d99b265a639fdfcfec
    split: validation
  - table:
      path: yelp/li/reference.1
      url: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/reference.1
      sha256: 5cc4011b1e7fdd72a3c56786a02ab2e50caf08ffd3bbd70bde854322e809f734
    quoted: false
    columns:
      positive: 1
    references:
      positive:
      - 2
    split: test
  - table:
      path: yelp/li/reference.0
      url: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/reference.0
      sha256: a0a162722a4dcbc2d38fd9770f37d39f383777e0c545a6df5cd7ac58247d7a77
    quoted: false
    columns:
      negative: 1
    references:
      negative:
      - 2
    split: test
  opposite: true
  systems: yelp
  classifier:
    model: distilbert/distilbert-base-uncased-finetuned-sst-2-english
    labels:
      positive: POSITIVE
      negative: NEGATIVE
  cleaning:
    detokenize: true
    recase: true
    placeholders:
    - _num_
  train: 4000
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
