name: yelp
credit: gathered by Luo et al. 2019, with their references and that of Li et al. 2018
terms: MIT
inputs:
  positive:
    path: yelp/li/sentiment.test.0
    url: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/sentiment.test.0
    sha256: 29f23d6fe163a85ffe0aad31d54435bb8a65c3837767bebcd718f2c47d201cc4
  negative:
    path: yelp/li/sentiment.test.1
    url: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/sentiment.test.1
    sha256: e42be2064b93be77b223e67d1ae3d297bbc6a38195017f3f195c1e3b58f72077
references:
  - - path: systems/dualrl/references/yelp/reference0.0
      url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference0.0
      sha256: 102cd3dbbb082f967304b4b7ba9a10aa4739b35e8cf61eea91e5cebc5843fcf8
    - path: systems/dualrl/references/yelp/reference0.1
      url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference0.1
      sha256: 64bb25a4e18dbcec18879c01298957b81f598950055c816a8d44f5fe95463f8d
  - - path: systems/dualrl/references/yelp/reference1.0
      url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference1.0
      sha256: 027eebd99881c962fcfc307cef700d7a4dad660bbbe56798b1b5b50848695318
    - path: systems/dualrl/references/yelp/reference1.1
      url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference1.1
      sha256: fcfddaca014fd1ca15f168519abca1ec8446ac32b09fb4e03c13cabecf9e7b5c
  - - path: systems/dualrl/references/yelp/reference2.0
      url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference2.0
      sha256: cd7ea125ed01cb14215e4001351a6bc7435ea6ca49d2962d8fcced535ebee523
      encoding: gbk
    - path: systems/dualrl/references/yelp/reference2.1
      url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference2.1
      sha256: eae00138a54354e190459ede15d327b7de469a5e98fb459eddda66c06fcf35f4
  - - path: systems/dualrl/references/yelp/reference3.0
      url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference3.0
      sha256: 48fcde5e4c31b0d5557ce23a916788f3ab63158c6dc2127d1699af69e1e882fb
    - path: systems/dualrl/references/yelp/reference3.1
      url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/references/yelp/reference3.1
      sha256: df2bd05e05e133b324b3cdff32a9af5d49130ec1a3177eaa05a2afa7fac57a62
systems:
  BackTranslation:
    outputs:
      - path: systems/dualrl/outputs/yelp/BackTranslation_Pr/test.0.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/BackTranslation_Pr/test.0.tsf
        sha256: 2736dd0ae7e5ff490f1e3f523f97253be2c6b0b6527bd0a1e3c947f28f056d66
      - path: systems/dualrl/outputs/yelp/BackTranslation_Pr/test.1.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/BackTranslation_Pr/test.1.tsf
        sha256: a8977f5a43f7e430157d30bcb2742594ceb06463a5faa6e8de2a61b6ef245535
  CrossAlignment:
    bleu: 17.9
    outputs:
      - path: systems/dualrl/outputs/yelp/CrossAlignment_Shen/test.0.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/CrossAlignment_Shen/test.0.tsf
        sha256: b69ed0bf3a3142bf9861a72017b02afb2123e56357b86f5dbc9b7cadee34a81f
      - path: systems/dualrl/outputs/yelp/CrossAlignment_Shen/test.1.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/CrossAlignment_Shen/test.1.tsf
        sha256: 776ff16519477bf7a6f0bd3d8eb5d3360aeffdcc2ea79eb529e0ae4c1e254742
  DeleteOnly:
    outputs:
      - path: systems/dualrl/outputs/yelp/DeleteOnly_Li/test.0.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/DeleteOnly_Li/test.0.tsf
        sha256: ab50e3167390808628076afde94f790011ae84c573903a1a65a62ff14eb3eabd
      - path: systems/dualrl/outputs/yelp/DeleteOnly_Li/test.1.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/DeleteOnly_Li/test.1.tsf
        sha256: 82b1764256af02349ac6221c220004b5b3f76b60cac5291e0fd3dc3ed8ed8b33
  DeleteRetrieve:
    bleu: 31.1
    outputs:
      - path: systems/dualrl/outputs/yelp/DeleteRetrieve_Li/test.0.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/DeleteRetrieve_Li/test.0.tsf
        sha256: 79a6a442f1b730880a78ee2bd39c9cd5530b73fcf03034ffb84163d074540132
      - path: systems/dualrl/outputs/yelp/DeleteRetrieve_Li/test.1.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/DeleteRetrieve_Li/test.1.tsf
        sha256: 3a638dab037bdd65eea74e8f2a3ea94c93c06c89c48d44430d37291c15a8ca46
  DualRL:
    bleu: 55.2
    outputs:
      - path: systems/dualrl/outputs/yelp/DualRL/test.0.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/DualRL/test.0.tsf
        sha256: c8938a1ebc60cafd9accb5d1656c7946d37b7abf16c32446abedbfa368da48e4
      - path: systems/dualrl/outputs/yelp/DualRL/test.1.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/DualRL/test.1.tsf
        sha256: 71c9c30ba68dd724e3b12b345e3700056d7487b95020bd4fc8de5a086a434c07
  Multidecoder:
    outputs:
      - path: systems/dualrl/outputs/yelp/Multidecoder_Fu/test.0.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/Multidecoder_Fu/test.0.tsf
        sha256: 74eb620634897977f1b7549cfef23d3bf9ca6f1210a0d60d7e80ab3d865ccce1
      - path: systems/dualrl/outputs/yelp/Multidecoder_Fu/test.1.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/Multidecoder_Fu/test.1.tsf
        sha256: 029bac6c6200a2d0cf6b32462ec68539ef5414224b6c6aaf2d5ebda4d7d5072d
  RetrieveOnly:
    outputs:
      - path: systems/dualrl/outputs/yelp/RetrieveOnly_Li/test.0.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/RetrieveOnly_Li/test.0.tsf
        sha256: 87505c5b34344023a4a3e6bfea107d20142c7a3c1676808e56ab0df2138dfc62
      - path: systems/dualrl/outputs/yelp/RetrieveOnly_Li/test.1.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/RetrieveOnly_Li/test.1.tsf
        sha256: 579acf1cbc0b2999e5bd21b5181cc8f9ded2414aaa5cd0e70c33aca68658c6f3
  StyleEmbedding:
    outputs:
      - path: systems/dualrl/outputs/yelp/StyleEmbedding_Fu/test.0.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/StyleEmbedding_Fu/test.0.tsf
        sha256: a659084926631e499828a1c652f01638b29b4ed49e891e0c5a3767cbb9be218f
      - path: systems/dualrl/outputs/yelp/StyleEmbedding_Fu/test.1.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/StyleEmbedding_Fu/test.1.tsf
        sha256: 76cbbcff29d610391f080b831fea758b8ac91d6b4b4ebe351443ab5e492c4f2b
  Template:
    bleu: 45.5
    outputs:
      - path: systems/dualrl/outputs/yelp/TemplateBase_Li/test.0.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/TemplateBase_Li/test.0.tsf
        sha256: a6843537f74ed89a9dfa77a6e36735eae29b5de9e7c346dae84c09789a2d50f6
      - path: systems/dualrl/outputs/yelp/TemplateBase_Li/test.1.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/TemplateBase_Li/test.1.tsf
        sha256: 3ceec2616a97365e90e2cfea60d8c2a969ca0c65c2d6e0112aedd4bc35b00ec1
  UnpairedRL:
    outputs:
      - path: systems/dualrl/outputs/yelp/UnpairedRL_Xu/test.0.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/UnpairedRL_Xu/test.0.tsf
        sha256: e8d6ecda5255072a44602e0edfc23d85d5eba68929420a60cb72beffacee84a6
      - path: systems/dualrl/outputs/yelp/UnpairedRL_Xu/test.1.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/UnpairedRL_Xu/test.1.tsf
        sha256: 034f5217c2c66d0168421acd5536a5b7b78f754efe0b57b7d6a32cf633dbecd5
  UnsuperMT:
    bleu: 44.5
    outputs:
      - path: systems/dualrl/outputs/yelp/UnsuperMT_Zhang/test.0.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/UnsuperMT_Zhang/test.0.tsf
        sha256: 037298117e71df66fa8172cb3c58dbc9adb4058f001554f54a18c644fdd3c073
      - path: systems/dualrl/outputs/yelp/UnsuperMT_Zhang/test.1.tsf
        url: https://raw.githubusercontent.com/luofuli/DualRL/f412d903de683cf00ca471a1e413f916911a811c/outputs/yelp/UnsuperMT_Zhang/test.1.tsf
        sha256: 711af79929e5f979052f830deb4c1c03ebc011276e2f089dccbefc716d4b6357
