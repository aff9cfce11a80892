name: wikitext
corpus: WikiText-2 (validation and test)
credit: Merity et al. 2017
terms: CC BY-SA
stand_in_for: WikiText-103
sources:
  - lines:
      path: wikitext/wikitext-2/wiki.valid.tokens
      url: https://raw.githubusercontent.com/pytorch/examples/77f55b912142e11fcfdf5b530231fb9c52f181e8/word_language_model/data/wikitext-2/valid.txt
      sha256: f0737ed31fc1329026e95cb8b98e19c2a182c39c240ab909dc31abf2f8af58e8
    tokenized: wikitext
  - lines:
      path: wikitext/wikitext-2/wiki.test.tokens
      url: https://raw.githubusercontent.com/pytorch/examples/77f55b912142e11fcfdf5b530231fb9c52f181e8/word_language_model/data/wikitext-2/test.txt
      sha256: d790b833ef8cf03a90db7bf1271b7520b83c45ce07ba3c1a9699df81e239eca0
    tokenized: wikitext
