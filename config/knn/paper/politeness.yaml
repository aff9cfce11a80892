name: politeness
styles: [impolite, polite]
offensive: [impolite]
corpus: Stanford Politeness
credit: Danescu-Niculescu-Mizil et al. 2013
terms: CC BY 4.0; a third party's copy
validation: 7.5
test: 7.5
classifier:
  model: Genius1237/xlm-roberta-large-tydip
  labels: {impolite: impolite, polite: polite}
sources:
  - table:
      path: stanford_politeness/wikipedia.annotated.csv
      url: https://raw.githubusercontent.com/extendann/Politeness-Detection/a6e82898b3e31ebdcfecdbe789ee2bad77c9096d/wikipedia.annotated.csv
      sha256: 8eedc1e09b044341d9a43943c72a2ab37add29cf0a0e7629aaec76fbbdc6a8ef
    text: Request
    score: Normalized Score
    domain: wikipedia
  - table:
      path: stanford_politeness/stack-exchange.annotated.csv
      url: https://raw.githubusercontent.com/extendann/Politeness-Detection/a6e82898b3e31ebdcfecdbe789ee2bad77c9096d/stack-exchange.annotated.csv
      sha256: 97c642c062d3c4702ef34a0954afab9b6ba520baed7d99b043339d7878076b5c
    text: Request
    score: Normalized Score
    domain: stackexchange
subsets:
  all: {}
  impolite: {quantiles: {max: 0.328}}
  neutral: {quantiles: {min: 0.328, max: 0.631}}
  polite: {quantiles: {min: 0.631}}
  stackexchange: {domain: stackexchange}
  wikipedia: {domain: wikipedia}
size:
  documents: 11000
  tokens: 32
  shares: {impolite: 0.33, neutral: 0.3, polite: 0.37, stackexchange: 0.6, wikipedia: 0.4}
