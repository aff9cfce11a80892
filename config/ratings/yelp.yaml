name: yelp
corpus: twelve systems' Yelp sentences with the sentiment reversed
credit: Mir et al. 2019
terms: No licence stated
opposite: true
benchmark: sentiment
cleaning: {detokenize: true, recase: true}
inputs:
  positive:
    path: ratings/mir2019/data/sentiment.test.0
    url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/data/sentiment.test.0
    sha256: dc9b8f3d2c9d10403f2f110227f986ca46e205d687303353f3093de730ec24f0
  negative:
    path: ratings/mir2019/data/sentiment.test.1
    url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/data/sentiment.test.1
    sha256: c353c8a5a8c9ee21c6b42fb74afd8d47c98effb35a99e919c6b3b45a290d8235
systems:
  ARAE_lambda_1:
    outputs:
      - path: ratings/mir2019/transfer_model_outputs/ARAE/lambda_1/sentiment.test.0.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/ARAE/lambda_1/sentiment.test.0.tsf
        sha256: ccff031afd7b18de51c725457bb4bb52876cb419896ade3528ed2b399ac0ff31
      - path: ratings/mir2019/transfer_model_outputs/ARAE/lambda_1/sentiment.test.1.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/ARAE/lambda_1/sentiment.test.1.tsf
        sha256: d2dcfae66bc9cc75b6ee9971cd49b984e10d0ef8b25fe33c5b848446f2775f29
    ratings:
      meaning:
        path: ratings/mir2019/evaluations/human/content_preservation/ARAE_lambda_1.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/content_preservation/ARAE_lambda_1.npy
        sha256: e5e94f6084d008a16164cb49d022a20544ae26a3754d08e3df73917b46e2a550
      change:
        path: ratings/mir2019/evaluations/human/style_transfer_intensity/ARAE_lambda_1.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/style_transfer_intensity/ARAE_lambda_1.npy
        sha256: 8729fc7d86051f3b417abc8525a963c476b2052b70a84a539218c74167cf11c5
      fluency:
        path: ratings/mir2019/evaluations/human/naturalness/ARAE_lambda_1.npz
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/naturalness/ARAE_lambda_1.npz
        sha256: 973c524a640eb7ea09060b9ebdd8d38b5ddfc24ba40af9e88ab3091ecef852e3
  ARAE_lambda_10:
    outputs:
      - path: ratings/mir2019/transfer_model_outputs/ARAE/lambda_10/sentiment.test.0.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/ARAE/lambda_10/sentiment.test.0.tsf
        sha256: e498c57c0ef70244c0db668d0e54e30e9082712916d0b687c66890ac5e73a6bb
      - path: ratings/mir2019/transfer_model_outputs/ARAE/lambda_10/sentiment.test.1.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/ARAE/lambda_10/sentiment.test.1.tsf
        sha256: 009274490b9844d5f888048b0dc6a685dc82cc111f2f1fbc0f1192b707e34c1a
    ratings:
      meaning:
        path: ratings/mir2019/evaluations/human/content_preservation/ARAE_lambda_10.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/content_preservation/ARAE_lambda_10.npy
        sha256: 80d7a37622c09093cddbae420e68ddb8b4f1b694af51bddc8456c3d37852c0c8
      change:
        path: ratings/mir2019/evaluations/human/style_transfer_intensity/ARAE_lambda_10.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/style_transfer_intensity/ARAE_lambda_10.npy
        sha256: 6496982cda219ffb2e01bd10682506deaad0e43ab03d39013b9d3c81ac219aa9
      fluency:
        path: ratings/mir2019/evaluations/human/naturalness/ARAE_lambda_10.npz
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/naturalness/ARAE_lambda_10.npz
        sha256: a2be128c6141a6f9cd22697d2c6f0ba6d4d12186cadd25b0b3e2c0d4d48c6a19
  ARAE_lambda_5:
    outputs:
      - path: ratings/mir2019/transfer_model_outputs/ARAE/lambda_5/sentiment.test.0.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/ARAE/lambda_5/sentiment.test.0.tsf
        sha256: 96c3e772f757cfea6278dae13f1c801569af02183cdb195d33000e9297c59d9f
      - path: ratings/mir2019/transfer_model_outputs/ARAE/lambda_5/sentiment.test.1.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/ARAE/lambda_5/sentiment.test.1.tsf
        sha256: 8c597caee6b723d7c23af5141d8012074e7cbf4d2a6d5e0a0cb011b24a102132
    ratings:
      meaning:
        path: ratings/mir2019/evaluations/human/content_preservation/ARAE_lambda_5.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/content_preservation/ARAE_lambda_5.npy
        sha256: 1b29a4bf3b82396bae924004048ad0b754fa382502c917cc558cdd74477737e0
      change:
        path: ratings/mir2019/evaluations/human/style_transfer_intensity/ARAE_lambda_5.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/style_transfer_intensity/ARAE_lambda_5.npy
        sha256: 36070ff41b35d8edaaea1f65492465cb404bc858e405ad0df755ed05eba999cb
      fluency:
        path: ratings/mir2019/evaluations/human/naturalness/ARAE_lambda_5.npz
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/naturalness/ARAE_lambda_5.npz
        sha256: 7809124478509aa5f2a9c70443c51d0d053d2a16b54079379fd00109ba60c1c0
  CAAE_rho_0_01:
    outputs:
      - path: ratings/mir2019/transfer_model_outputs/CAAE/rho_0_01/sentiment.test.0.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/CAAE/rho_0_01/sentiment.test.0.tsf
        sha256: b038acd18dfc05f6534fc80421d51ca72e7617e4e809f0777fef1cd3f8d20845
      - path: ratings/mir2019/transfer_model_outputs/CAAE/rho_0_01/sentiment.test.1.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/CAAE/rho_0_01/sentiment.test.1.tsf
        sha256: dd667406535210abfbd0da8b7def9e7feeec7ac312d727030da142d2014ed518
    ratings:
      meaning:
        path: ratings/mir2019/evaluations/human/content_preservation/CAAE_rho_0_01.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/content_preservation/CAAE_rho_0_01.npy
        sha256: be143e3c9375fea94f63ed2b5a43891ed135cf403a62ffe2bd0f9c14c0855a7c
      change:
        path: ratings/mir2019/evaluations/human/style_transfer_intensity/CAAE_rho_0_01.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/style_transfer_intensity/CAAE_rho_0_01.npy
        sha256: 61372b6ae30ee72c4c08a1a267ff9cb9151d46269cfc09e9eeb2be76b218bfb9
      fluency:
        path: ratings/mir2019/evaluations/human/naturalness/CAAE_rho_0_01.npz
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/naturalness/CAAE_rho_0_01.npz
        sha256: 3a614db4e755fdb8c21dd9dc734a0b477018990beabd80f50f39de9e4cbf8ce9
  CAAE_rho_0_1:
    outputs:
      - path: ratings/mir2019/transfer_model_outputs/CAAE/rho_0_1/sentiment.test.0.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/CAAE/rho_0_1/sentiment.test.0.tsf
        sha256: d894a544ab6542e592dbd37f5187b5443bc93f1f30e6935083b196b73a6e7516
      - path: ratings/mir2019/transfer_model_outputs/CAAE/rho_0_1/sentiment.test.1.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/CAAE/rho_0_1/sentiment.test.1.tsf
        sha256: 3803c5a4b4d41e6b8eab58e7f6addde7fac8870afb67b5747ee9c169ad1a654e
    ratings:
      meaning:
        path: ratings/mir2019/evaluations/human/content_preservation/CAAE_rho_0_1.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/content_preservation/CAAE_rho_0_1.npy
        sha256: d4ea71f2edbb7f7e6c0c807d9c1ebefd31339811f9d4c2650015a0db9da86150
      change:
        path: ratings/mir2019/evaluations/human/style_transfer_intensity/CAAE_rho_0_1.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/style_transfer_intensity/CAAE_rho_0_1.npy
        sha256: 9eb046c518556da911fbc631791af89f47ca08b93f9e3bc363acbd354f59528d
      fluency:
        path: ratings/mir2019/evaluations/human/naturalness/CAAE_rho_0_1.npz
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/naturalness/CAAE_rho_0_1.npz
        sha256: 4e187a1e07d97c9964fe114bbe318c036b5adfa0937e9607d11c28522e024d34
  CAAE_rho_0_5:
    outputs:
      - path: ratings/mir2019/transfer_model_outputs/CAAE/rho_0_5/sentiment.test.0.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/CAAE/rho_0_5/sentiment.test.0.tsf
        sha256: 5de9239eb16990ee8cfee80e15f8e69052b371e1cdd334935072541c8bc6c543
      - path: ratings/mir2019/transfer_model_outputs/CAAE/rho_0_5/sentiment.test.1.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/CAAE/rho_0_5/sentiment.test.1.tsf
        sha256: e094959f6958242629ad440fe07a87e34b607d70f1925c99ddbc6daf2467391c
    ratings:
      meaning:
        path: ratings/mir2019/evaluations/human/content_preservation/CAAE_rho_0_5.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/content_preservation/CAAE_rho_0_5.npy
        sha256: 0ad472bdbcf89bc8530a51334ddea17629327053e002f2dda7914474e7339a87
      change:
        path: ratings/mir2019/evaluations/human/style_transfer_intensity/CAAE_rho_0_5.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/style_transfer_intensity/CAAE_rho_0_5.npy
        sha256: 3dd1a183c9392e1c440f8eaef475caecf421f39ca9f2d08e5376730d132404b3
      fluency:
        path: ratings/mir2019/evaluations/human/naturalness/CAAE_rho_0_5.npz
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/naturalness/CAAE_rho_0_5.npz
        sha256: 880583fe017bf2e7125c4b6525bd233eb11b6bf77314c4d17a62975331c0a5b1
  CAAE_rho_1:
    outputs:
      - path: ratings/mir2019/transfer_model_outputs/CAAE/rho_1/sentiment.test.0.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/CAAE/rho_1/sentiment.test.0.tsf
        sha256: 2a111306997659dd4b621a8726e8a302be4fea930f126200a37691f7cb4061e0
      - path: ratings/mir2019/transfer_model_outputs/CAAE/rho_1/sentiment.test.1.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/CAAE/rho_1/sentiment.test.1.tsf
        sha256: b28f853f0eb2c29456a496d2e23797fa51927fd86d9bf4fa73d82e9197e0ec69
    ratings:
      meaning:
        path: ratings/mir2019/evaluations/human/content_preservation/CAAE_rho_1.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/content_preservation/CAAE_rho_1.npy
        sha256: 91de004809382cbf0f3a4929c4b4f6a1485007a7a2d98046ceea18a7fc20581d
      change:
        path: ratings/mir2019/evaluations/human/style_transfer_intensity/CAAE_rho_1.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/style_transfer_intensity/CAAE_rho_1.npy
        sha256: 35c423b48ad13bdfe8fa087d7ce9be999ae709eb6e93067ff03ef2f24c78fc34
      fluency:
        path: ratings/mir2019/evaluations/human/naturalness/CAAE_rho_1.npz
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/naturalness/CAAE_rho_1.npz
        sha256: e9d698c30727169bfdf26e8fe64239c61d5b758de9745adac04aa85d1d4a0fa0
  CAAE_rho_5:
    outputs:
      - path: ratings/mir2019/transfer_model_outputs/CAAE/rho_5/sentiment.test.0.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/CAAE/rho_5/sentiment.test.0.tsf
        sha256: 1e696191018f32f4b9783db1fb7bbddc0ca4b170072c7e5e97f7edc676e7c6e1
      - path: ratings/mir2019/transfer_model_outputs/CAAE/rho_5/sentiment.test.1.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/CAAE/rho_5/sentiment.test.1.tsf
        sha256: a6f8ae77143632cb58e5b2b1650d9023cea17c9073e321878f66297a349b0fb0
    ratings:
      meaning:
        path: ratings/mir2019/evaluations/human/content_preservation/CAAE_rho_5.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/content_preservation/CAAE_rho_5.npy
        sha256: 78eacdda111de99f08f2c9ed3a2f79d55284239095bffaa327b1000295bb294b
      change:
        path: ratings/mir2019/evaluations/human/style_transfer_intensity/CAAE_rho_5.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/style_transfer_intensity/CAAE_rho_5.npy
        sha256: e86eb00930508ac24a66a02ae855031f4f7c7a742057c0912dd9d070c21539fa
      fluency:
        path: ratings/mir2019/evaluations/human/naturalness/CAAE_rho_5.npz
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/naturalness/CAAE_rho_5.npz
        sha256: 41693cf43e3584b611540026744d964e5c55f8b3c446d9e4e23f3ab6f0a8f3b5
  DAR_gamma_0_1:
    outputs:
      - path: ratings/mir2019/transfer_model_outputs/DAR/gamma_0_1/sentiment.test.0.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/DAR/gamma_0_1/sentiment.test.0.tsf
        sha256: 6e26fe432724539204cba639b56ef35aa01a9b51ed78915d4f45e6cbb63ab6a8
      - path: ratings/mir2019/transfer_model_outputs/DAR/gamma_0_1/sentiment.test.1.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/DAR/gamma_0_1/sentiment.test.1.tsf
        sha256: e40e6c78c758458b338e87c6ca2a8e4ecc8eddfc26012bc43835a5d8a6663c62
    ratings:
      meaning:
        path: ratings/mir2019/evaluations/human/content_preservation/DAR_gamma_0_1.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/content_preservation/DAR_gamma_0_1.npy
        sha256: 352c2456e3ecbc2d9ecfae968d96aecaababee829a58be35c5c8eb61b527bb1d
      change:
        path: ratings/mir2019/evaluations/human/style_transfer_intensity/DAR_gamma_0_1.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/style_transfer_intensity/DAR_gamma_0_1.npy
        sha256: 1cf7d3c805c7caca0fa13615924cca9cca0fadbbad6a2544a8026c4fb6102f0e
  DAR_gamma_1:
    outputs:
      - path: ratings/mir2019/transfer_model_outputs/DAR/gamma_1/sentiment.test.0.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/DAR/gamma_1/sentiment.test.0.tsf
        sha256: 80d3ac6991dc2c2d7756f85caf2ff900cbc074176b3eef3253ffa79dd60dfa58
      - path: ratings/mir2019/transfer_model_outputs/DAR/gamma_1/sentiment.test.1.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/DAR/gamma_1/sentiment.test.1.tsf
        sha256: ddc3657547bac3ac92368b1652a5e8f38fe939b2b4c52a2ed6ff2e68e39e2eef
    ratings:
      meaning:
        path: ratings/mir2019/evaluations/human/content_preservation/DAR_gamma_1.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/content_preservation/DAR_gamma_1.npy
        sha256: 21ba763b72746d227c4603513fa8f99436900484f4ab111f77563a13a9f5bce1
      change:
        path: ratings/mir2019/evaluations/human/style_transfer_intensity/DAR_gamma_1.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/style_transfer_intensity/DAR_gamma_1.npy
        sha256: 8cc5218b7419cfa8f872b2bff05ce19c572e8cf2063f9b973e12e217e8318158
  DAR_gamma_15:
    outputs:
      - path: ratings/mir2019/transfer_model_outputs/DAR/gamma_15/sentiment.test.0.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/DAR/gamma_15/sentiment.test.0.tsf
        sha256: d4cb414698305f10732f9ce9241dc88c3ab90c695798d9b7a5ca70f1e644c93f
      - path: ratings/mir2019/transfer_model_outputs/DAR/gamma_15/sentiment.test.1.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/DAR/gamma_15/sentiment.test.1.tsf
        sha256: ef706537898570f4be896125f42bd6d2c090379bff4bf6ea32bdd0bce67cacb1
    ratings:
      meaning:
        path: ratings/mir2019/evaluations/human/content_preservation/DAR_gamma_15.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/content_preservation/DAR_gamma_15.npy
        sha256: cd1cb531adab170d58f283bf2fd36893af46127cd0e3cefb50bd42dd9cdb8977
      change:
        path: ratings/mir2019/evaluations/human/style_transfer_intensity/DAR_gamma_15.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/style_transfer_intensity/DAR_gamma_15.npy
        sha256: e397aeb15ede622cf42f081388fc84b86def709965c7da0033e02325129c35c7
      fluency:
        path: ratings/mir2019/evaluations/human/naturalness/DAR_gamma_15.npz
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/naturalness/DAR_gamma_15.npz
        sha256: 490d2334be0a6bf21db6af42cf74ac272ea421288d348a64884ad23fc7796698
  DAR_gamma_500:
    outputs:
      - path: ratings/mir2019/transfer_model_outputs/DAR/gamma_500/sentiment.test.0.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/DAR/gamma_500/sentiment.test.0.tsf
        sha256: 4a92b0a003fc6e3bd795d04709ac62ebbd78561ba655d58b57b6a8c99687cdfd
      - path: ratings/mir2019/transfer_model_outputs/DAR/gamma_500/sentiment.test.1.tsf
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/transfer_model_outputs/DAR/gamma_500/sentiment.test.1.tsf
        sha256: e99e026abc388dba96f03ed365399bae8cdd4feb91c29c1b96c34dd7a3496277
    ratings:
      meaning:
        path: ratings/mir2019/evaluations/human/content_preservation/DAR_gamma_500.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/content_preservation/DAR_gamma_500.npy
        sha256: 3235bc9a81db01df1567f4b42756696f08068a2e94ce98762d312442b239e7b6
      change:
        path: ratings/mir2019/evaluations/human/style_transfer_intensity/DAR_gamma_500.npy
        url: https://raw.githubusercontent.com/passeul/style-transfer-model-evaluation/4ca376d34d2aa554c4d4aeb35dc0b6246b983213/evaluations/human/style_transfer_intensity/DAR_gamma_500.npy
        sha256: 0dd69c7a28b904106cb8439e9c03128a9d710715772061103022dc4a8907473e
