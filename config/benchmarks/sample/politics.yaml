name: politics
styles: [democratic, republican]
opposite: true
corpus: Bundled sample
credit: Model-written for this project
terms: Those of this project
validation: 10
test: 20
sources:
  - table: {path: politics.tsv, bundled: true}
    quoted: false
    columns: {democratic: democratic, republican: republican}
