name: wikitext
corpus: WikiText-103
credit: Merity et al. 2017
terms: CC BY-SA
sources:
  - hub: {path: Salesforce/wikitext, name: wikitext-103-v1, split: train}
    split: train
    tokenized: wikitext
  - hub: {path: Salesforce/wikitext, name: wikitext-103-v1, split: validation}
    split: validation
    tokenized: wikitext
  - hub: {path: Salesforce/wikitext, name: wikitext-103-v1, split: test}
    split: test
    tokenized: wikitext
# 103 million tokens, in the lines that are not blank.
size: {documents: 1170000, tokens: 88}
