name: authorship
styles: [shakespeare, modern]
descriptions: {shakespeare: Shakespearean}
corpus: Bundled sample
credit: Model-written for this project
terms: Those of this project
validation: 10
test: 20
sources:
  - table: {path: authorship.tsv, bundled: true}
    quoted: false
    columns: {shakespeare: shakespeare, modern: modern}
