name: politeness
styles: [impolite, polite]
offensive: [impolite]
corpus: Bundled sample
credit: Model-written for this project
terms: Those of this project
validation: 10
test: 20
sources:
  - table: {path: politeness.tsv, bundled: true}
    quoted: false
    columns: {impolite: impolite, polite: polite}
