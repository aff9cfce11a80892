name: politeness
styles: [impolite, polite]
offensive: [impolite]
corpus: Politeness (Madaan et al.)
credit: Madaan et al. 2020
terms: See the corpus's repository
request: Follow the download link at https://github.com/tag-and-generate/politeness-dataset.
train: 100000
validation: 2000
test: 2000
classifier:
  model: Genius1237/xlm-roberta-large-tydip
  labels: {impolite: impolite, polite: polite}
cleaning: {detokenize: true}
sources:
  - table: politeness/politeness.tsv
    text: txt
    label: style
    # As in Lai et al.'s code: the top tenth of the politeness scale against all the rest.
    labels:
      impolite: [P_0, P_1, P_2, P_3, P_4, P_5, P_6, P_7, P_8]
      polite: P_9
    split_column: split
