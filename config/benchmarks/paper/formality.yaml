name: formality
styles: [informal, formal]
cased: true
corpus: GYAFC
credit: Rao and Tetreault 2018
terms: Research use, on request
request: Request the corpus as https://github.com/raosudha89/GYAFC-corpus describes.
train: 100000
validation: 500
test: 500
classifier:
  model: s-nlp/xlmr_formality_classifier
  labels: {informal: informal, formal: formal}
# The paper's 52k pairs are one of GYAFC's two domains, and it does not say which.
sources:
  - files:
      informal: GYAFC_Corpus/Entertainment_Music/train/informal
      formal: GYAFC_Corpus/Entertainment_Music/train/formal
    aligned: true
  # In tune and test, informal aligns with formal.ref*, not with formal.
  - files:
      informal: GYAFC_Corpus/Entertainment_Music/tune/informal
      formal: GYAFC_Corpus/Entertainment_Music/tune/formal
    references:
      informal:
        - GYAFC_Corpus/Entertainment_Music/tune/formal.ref0
        - GYAFC_Corpus/Entertainment_Music/tune/formal.ref1
        - GYAFC_Corpus/Entertainment_Music/tune/formal.ref2
        - GYAFC_Corpus/Entertainment_Music/tune/formal.ref3
      formal:
        - GYAFC_Corpus/Entertainment_Music/tune/informal.ref0
        - GYAFC_Corpus/Entertainment_Music/tune/informal.ref1
        - GYAFC_Corpus/Entertainment_Music/tune/informal.ref2
        - GYAFC_Corpus/Entertainment_Music/tune/informal.ref3
    split: validation
  - files:
      informal: GYAFC_Corpus/Entertainment_Music/test/informal
      formal: GYAFC_Corpus/Entertainment_Music/test/formal
    references:
      informal:
        - GYAFC_Corpus/Entertainment_Music/test/formal.ref0
        - GYAFC_Corpus/Entertainment_Music/test/formal.ref1
        - GYAFC_Corpus/Entertainment_Music/test/formal.ref2
        - GYAFC_Corpus/Entertainment_Music/test/formal.ref3
      formal:
        - GYAFC_Corpus/Entertainment_Music/test/informal.ref0
        - GYAFC_Corpus/Entertainment_Music/test/informal.ref1
        - GYAFC_Corpus/Entertainment_Music/test/informal.ref2
        - GYAFC_Corpus/Entertainment_Music/test/informal.ref3
    split: test
