name: formality
styles: [informal, formal]
cased: true
corpus: Bundled sample
credit: Model-written for this project
terms: Those of this project
validation: 10
test: 20
sources:
  - table: {path: formality.tsv, bundled: true}
    quoted: false
    columns: {informal: informal, formal: formal}
