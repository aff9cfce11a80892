name: shakespeare
corpus: rewrites between Shakespeare's English and today's
credit: Krishna et al. 2020, as gathered by Babakov et al. 2022
terms: MIT
cleaning: {detokenize: true, recase: true}
columns: {input: text1, output: text2, meaning: human}
table:
  path: ratings/strap/STRAP_shakespeare.csv
  url: https://raw.githubusercontent.com/s-nlp/mutual_implication_score/b47c88e978f510b3dee1d4bde1f22b054c67ad62/benchmarking/datasets/STRAP_shakespeare.csv
  sha256: 3b7d20c91001a3c52077eea67c7a190e774ede3f18ca8175abed79da699c60b7
