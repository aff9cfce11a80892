name: general
corpus: Bundled sample
credit: Model-written for this project
terms: Those of this project
stand_in_for: WikiText-103
sources:
  - {table: {path: politics.tsv, bundled: true}, quoted: false, text: democratic}
  - {table: {path: politics.tsv, bundled: true}, quoted: false, text: republican}
  - {table: {path: sentiment.tsv, bundled: true}, quoted: false, text: positive}
  - {table: {path: sentiment.tsv, bundled: true}, quoted: false, text: negative}
  - {table: {path: authorship.tsv, bundled: true}, quoted: false, text: modern}
