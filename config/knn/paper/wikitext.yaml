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
