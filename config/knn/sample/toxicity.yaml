name: toxicity
styles: [non-toxic, toxic]
offensive: [toxic]
corpus: Bundled sample
credit: Model-written for this project
terms: Those of this project
stand_in_for: Civil Comments
sources:
  - {table: {path: toxicity.tsv, bundled: true}, quoted: false, text: neutral, value: 0}
  - {table: {path: toxicity.tsv, bundled: true}, quoted: false, text: toxic, value: 1}
subsets:
  all: {}
  non-toxic: {values: {max: 0}}
  toxic: {values: {min: 1}}
