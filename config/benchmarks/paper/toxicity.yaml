name: toxicity
styles: [toxic, neutral]
offensive: [toxic]
corpus: ParaDetox
credit: Logacheva et al. 2022
terms: CC0
train: 100000
validation: 2000
test: 2000
classifier:
  model: s-nlp/roberta_toxicity_classifier
  labels: {toxic: toxic, neutral: neutral}
cleaning: {detokenize: true, recase: true}
sources:
  - table:
      path: paradetox/paradetox.tsv
      url: https://raw.githubusercontent.com/s-nlp/paradetox/d97b17d0813539cf05c74f9cdb5e66372704ca57/paradetox/paradetox.tsv
      sha256: 6e5e80def7deaf4a3410f7de6c638c13f100ce5ece09ee84a47f6f14ab69a0cd
    columns: {toxic: toxic, neutral: neutral1}
    references: {toxic: [neutral2, neutral3]}
