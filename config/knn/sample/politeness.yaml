name: politeness
styles: [impolite, polite]
offensive: [impolite]
corpus: Bundled sample
credit: Model-written for this project
terms: Those of this project
stand_in_for: Stanford Politeness
sources:
  - {table: {path: politeness.tsv, bundled: true}, quoted: false, text: impolite, value: -1}
  - {table: {path: politeness.tsv, bundled: true}, quoted: false, text: polite, value: 1}
subsets:
  all: {}
  impolite: {values: {max: -1}}
  polite: {values: {min: 1}}
