name: formality
styles: [informal, formal]
cased: true
corpus: GYAFC
credit: Rao and Tetreault 2018
terms: Research use, on request
request: Request the corpus as https://github.com/raosudha89/GYAFC-corpus describes.
classifier:
  model: s-nlp/xlmr_formality_classifier
  labels: {informal: informal, formal: formal}
# The paper splits the corpus again, 80/10/10.
sources:
  - lines: GYAFC_Corpus/Entertainment_Music/train/informal
    value: -1
    domain: entertainment_music
    aligned: true
  - lines: GYAFC_Corpus/Entertainment_Music/train/formal
    value: 1
    domain: entertainment_music
    aligned: true
  - lines: GYAFC_Corpus/Family_Relationships/train/informal
    value: -1
    domain: family_relationships
    aligned: true
  - lines: GYAFC_Corpus/Family_Relationships/train/formal
    value: 1
    domain: family_relationships
    aligned: true
subsets:
  all: {}
  informal: {values: {max: -1}}
  formal: {values: {min: 1}}
  entertainment_music: {domain: entertainment_music}
  family_relationships: {domain: family_relationships}
size:
  documents: 214000
  tokens: 14
  shares: {informal: 0.5, formal: 0.5, entertainment_music: 0.5, family_relationships: 0.5}
