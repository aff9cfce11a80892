name: sgdd-tst
corpus: SGDD-TST, formal rewrites of dialogue turns
credit: Babakov et al. 2022
terms: No licence stated
columns: {input: "INPUT:text_first", output: "INPUT:text_second", meaning: average}
table:
  path: ratings/sgdd_tst/SGDD-TST.csv
  url: https://raw.githubusercontent.com/s-nlp/SGDD-TST/bbf4c4913881b1bf01a32780e41fb95cb9bf6412/dataset/SGDD-TST.csv
  sha256: 277018fc767910c9ed70f888cc7c9a8f5daee360180b5d653bd63bc2cd48dbf8
