name: shakespeare
credit: Krishna et al. 2020
terms: MIT
inputs:
  modern:
    path: shakespeare/jhamtani/test.original.nltktok
    url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/test.original.nltktok
    sha256: 69d7ae61648e8c886428aeacd6ca377cd86ab9ac011544fbd1417fb177db7790
  shakespeare:
    path: shakespeare/jhamtani/test.modern.nltktok
    url: https://raw.githubusercontent.com/harsh19/Shakespearizing-Modern-English/e2669eadf12b59573847ac725ce6ce685eff528d/data/test.modern.nltktok
    sha256: cb88dd58431a82667d222ca9e357e19896096e90f92add5123bc7320825b1035
systems:
  STRAP-greedy:
    outputs:
      path: systems/strap/outputs/shakespeare/generated_p_00.txt
      url: https://raw.githubusercontent.com/martiansideofthemoon/style-transfer-paraphrase/a7056305494ae6e713666da1592c2696775828ab/outputs/shakespeare/generated_p_00.txt
      sha256: c7946716009c612d0942e9c4e58da55659da99f318c46bfbb77484c37a474a69
  STRAP-nucleus:
    outputs:
      path: systems/strap/outputs/shakespeare/generated_p_06.txt
      url: https://raw.githubusercontent.com/martiansideofthemoon/style-transfer-paraphrase/a7056305494ae6e713666da1592c2696775828ab/outputs/shakespeare/generated_p_06.txt
      sha256: 75af243128a9448cafb6d7b9d78e0390fe17762c880b598fd8ed1153fe613139
  UNMT:
    outputs:
      path: systems/strap/outputs/baselines/unmt_shakespeare/transfer_entire_test.txt
      url: https://raw.githubusercontent.com/martiansideofthemoon/style-transfer-paraphrase/a7056305494ae6e713666da1592c2696775828ab/outputs/baselines/unmt_shakespeare/transfer_entire_test.txt
      sha256: d24280ec012700c1fada7b636a81775ceccfdaa0c6c7ffa35bc05c5fc5d760fe
  DLSM:
    outputs:
      path: systems/strap/outputs/baselines/dlsm_shakespeare/transfer_entire_test.txt
      url: https://raw.githubusercontent.com/martiansideofthemoon/style-transfer-paraphrase/a7056305494ae6e713666da1592c2696775828ab/outputs/baselines/dlsm_shakespeare/transfer_entire_test.txt
      sha256: 0c1c2f9b3faea1264e234f135767b84cdca4ea5134df47e46443a3da5fe981ab
  DeleteGenerate:
    outputs:
      path: systems/strap/outputs/baselines/transform_delete_generate_shakespeare/transfer_entire_test.txt
      url: https://raw.githubusercontent.com/martiansideofthemoon/style-transfer-paraphrase/a7056305494ae6e713666da1592c2696775828ab/outputs/baselines/transform_delete_generate_shakespeare/transfer_entire_test.txt
      sha256: 81ac4c6bfe44b6ea1e8224f414d7446cb53ab7598d61823882f6556a174d3a5d
