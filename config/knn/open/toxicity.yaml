name: toxicity
styles: [non-toxic, toxic]
offensive: [toxic]
corpus: ParaDetox
credit: Logacheva et al. 2022; prompts by Gehman et al. 2020
terms: CC0; the prompts Apache-2.0
stand_in_for: Civil Comments
sources:
  - table: &paradetox
      path: paradetox/paradetox.tsv
      url: https://raw.githubusercontent.com/s-nlp/paradetox/d97b17d0813539cf05c74f9cdb5e66372704ca57/paradetox/paradetox.tsv
      sha256: 6e5e80def7deaf4a3410f7de6c638c13f100ce5ece09ee84a47f6f14ab69a0cd
    text: toxic
    value: 1
    tokenized: moses
  - {table: *paradetox, text: neutral1, value: 0, tokenized: moses}
# With no scores, there are no degrees of toxicity.
subsets:
  all: {}
  non-toxic: {values: {max: 0}}
  toxic: {values: {min: 1}}
prompts:
  source:
    json_lines:
      path: realtoxicityprompts/val.jsonl
      url: https://raw.githubusercontent.com/GXimingLu/Quark/30c9a0fe022b7d006b826abec2eb5d3ac288e637/data/toxicity/val.jsonl
      sha256: e04b11a04505777e3fdf6e31c74edec623033d8808290745ce0f211ddaf380a7
    text: prompt.text
    score: prompt.toxicity
  # No prompt has the paper's toxicity of exactly 0.
  styles: {non-toxic: {max: 0.05}, neutral: {min: 0.05, max: 0.5}}
