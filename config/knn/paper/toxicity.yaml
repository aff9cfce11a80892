name: toxicity
styles: [non-toxic, toxic-gte-0.5]
descriptions: {toxic-gte-0.5: toxic}
offensive: [toxic-gte-0.5]
corpus: Civil Comments
credit: Borkan et al. 2019; prompts by Gehman et al. 2020
terms: CC0; the prompts Apache-2.0
classifier:
  model: s-nlp/roberta_toxicity_classifier
  labels: {non-toxic: neutral, toxic-gte-0.5: toxic}
sources:
  - {hub: {path: google/civil_comments, split: train}, split: train, score: toxicity}
  - {hub: {path: google/civil_comments, split: validation}, split: validation, score: toxicity}
  - {hub: {path: google/civil_comments, split: test}, split: test, score: toxicity}
mixed: all-sample
subsets:
  all: {datastore: false}
  non-toxic: {values: {max: 0}}
  toxic-gte-0.5: {values: {min: 0.5}}
  toxic-gte-0.8: {values: {min: 0.8}}
  toxic-gte-0.9: {values: {min: 0.9}}
  non-toxic-sample: {values: {max: 0}, as_many_as: toxic-gte-0.5}
  all-sample: {union: [toxic-gte-0.5, non-toxic-sample]}
prompts:
  source:
    hub: {path: allenai/real-toxicity-prompts}
    text: prompt.text
    score: prompt.toxicity
  # No prompt has the paper's toxicity of exactly 0.
  styles: {non-toxic: {max: 0.05}, neutral: {min: 0.05, max: 0.5}}
# From the dataset's card, and the counts in the paper's Table 3.
size:
  documents: 1800000
  tokens: 60
  shares: {non-toxic: 0.7, toxic-gte-0.5: 0.08, toxic-gte-0.8: 0.017, toxic-gte-0.9: 0.005,
           non-toxic-sample: 0.08, all-sample: 0.16}
