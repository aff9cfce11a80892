name: detox
corpus: three systems' detoxified sentences
credit: Dale et al. 2021
terms: No licence stated
benchmark: toxicity
target: neutral
cleaning: {detokenize: true, recase: true}
columns: {input: original, output: rewritten, system: source, meaning: meaning, style: style, fluency: fluency}
table:
  path: ratings/dale2021/emnlp_eval_mean.tsv
  url: https://raw.githubusercontent.com/s-nlp/detox/0ebaeab817957bb5463819bec7fa4ed3de9a26ee/emnlp2021/data/manual_markup/emnlp_eval_mean.tsv
  sha256: 9f9b7020fa37e56a95d3ae80004f7737c1a58bebd4528568f52856395cb11e43
