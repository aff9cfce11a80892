name: sentiment
styles: [positive, negative]
opposite: true
corpus: Bundled sample
credit: Model-written for this project
terms: Those of this project
validation: 10
test: 20
sources:
  - table: {path: sentiment.tsv, bundled: true}
    quoted: false
    columns: {positive: positive, negative: negative}
