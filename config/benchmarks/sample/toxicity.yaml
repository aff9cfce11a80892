name: toxicity
styles: [toxic, neutral]
offensive: [toxic]
corpus: Bundled sample
credit: Model-written for this project
terms: Those of this project
validation: 10
test: 20
sources:
  - table: {path: toxicity.tsv, bundled: true}
    quoted: false
    columns: {toxic: toxic, neutral: neutral}
