name: authorship
styles: [modern, shakespeare]
descriptions: {shakespeare: Shakespearean}
corpus: Shakespeare (Jhamtani et al.)
credit: Xu et al. 2012; Jhamtani et al. 2017
terms: No licence stated
sources:
  - lines:
      path: shakespeare/jhamtani/train.original.nltktok
      url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/train.original.nltktok
      sha256: 50949f40c99e6892fae0965287c24d457588fcf34f677852f3b80ecb9dbdd295
    value: 1
    split: train
    domain: train
    aligned: true
    tokenized: moses
  - lines:
      path: shakespeare/jhamtani/train.modern.nltktok
      url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/train.modern.nltktok
      sha256: ff73ae895942fd2e45115a04365dc3ee85fc45dded4a49377c10a4b71adab7e8
    value: -1
    split: train
    domain: train
    aligned: true
    tokenized: moses
  - lines:
      path: shakespeare/jhamtani/valid.original.nltktok
      url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/valid.original.nltktok
      sha256: 45b9e26c70f885bc43aa21c1a5b4d1698a3e13d44a5747c53dcdfd89ebaefee4
    value: 1
    split: validation
    domain: validation
    aligned: true
    tokenized: moses
  - lines:
      path: shakespeare/jhamtani/valid.modern.nltktok
      url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/valid.modern.nltktok
      sha256: 465a3b50335337a3ec3b0de414343c5cf38496901c16babf91f8b507905dff71
    value: -1
    split: validation
    domain: validation
    aligned: true
    tokenized: moses
  - lines:
      path: shakespeare/jhamtani/test.original.nltktok
      url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/test.original.nltktok
      sha256: 69d7ae61648e8c886428aeacd6ca377cd86ab9ac011544fbd1417fb177db7790
    value: 1
    split: test
    domain: test
    aligned: true
    tokenized: moses
  - lines:
      path: shakespeare/jhamtani/test.modern.nltktok
      url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/test.modern.nltktok
      sha256: cb88dd58431a82667d222ca9e357e19896096e90f92add5123bc7320825b1035
    value: -1
    split: test
    domain: test
    aligned: true
    tokenized: moses
subsets:
  all: {}
  modern: {values: {max: -1}}
  shakespeare: {values: {min: 1}}
