name: politeness
styles: [impolite, polite]
offensive: [impolite]
corpus: Stanford Politeness
credit: Danescu-Niculescu-Mizil et al. 2013
terms: CC BY 4.0; a third party's copy
stand_in_for: Politeness (Madaan et al.)
validation: 100
test: 200
cleaning: {placeholders: [<url>, <person>], judge_length: 240}
sources:
  - table:
      path: stanford_politeness/wikipedia.annotated.csv
      url: https://raw.githubusercontent.com/extendann/Politeness-Detection/a6e82898b3e31ebdcfecdbe789ee2bad77c9096d/wikipedia.annotated.csv
      sha256: 8eedc1e09b044341d9a43943c72a2ab37add29cf0a0e7629aaec76fbbdc6a8ef
    text: Request
    score: Normalized Score
    quantiles: {impolite: {max: 0.25}, polite: {min: 0.75}}
  - table:
      path: stanford_politeness/stack-exchange.annotated.csv
      url: https://raw.githubusercontent.com/extendann/Politeness-Detection/a6e82898b3e31ebdcfecdbe789ee2bad77c9096d/stack-exchange.annotated.csv
      sha256: 97c642c062d3c4702ef34a0954afab9b6ba520baed7d99b043339d7878076b5c
    text: Request
    score: Normalized Score
    quantiles: {impolite: {max: 0.25}, polite: {min: 0.75}}
