name: formality
styles: [informal, formal]
cased: true
corpus: Bundled sample
credit: Model-written for this project
terms: Those of this project
stand_in_for: GYAFC
sources:
  - {table: {path: formality.tsv, bundled: true}, quoted: false, text: informal, value: -1}
  - {table: {path: formality.tsv, bundled: true}, quoted: false, text: formal, value: 1}
subsets:
  all: {}
  informal: {values: {max: -1}}
  formal: {values: {min: 1}}
