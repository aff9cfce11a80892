name: politics
styles: [democratic, republican]
opposite: true
corpus: RtGender (subset)
credit: Voigt et al. 2018; Prabhumoye et al. 2018
terms: Research use; a third party's subset
validation: 100
test: 200
cleaning: {detokenize: true, recase: true}
sources:
  - files:
      democratic:
        path: political/democratic_only.dev.en
        url: https://raw.githubusercontent.com/YouzhiTian/Structured-Content-Preservation-for-Unsupervised-Text-Style-Transfer/5572acb001456f6c2a44b3a44fa1f3a816b9a0d2/data/political_data/democratic_only.dev.en
        sha256: 67b0e9358ff8b75a49c761ee3c0f4491fe85cadb486d535d29f814decd77f5b2
      republican:
        path: political/republican_only.dev.en
        url: https://raw.githubusercontent.com/YouzhiTian/Structured-Content-Preservation-for-Unsupervised-Text-Style-Transfer/5572acb001456f6c2a44b3a44fa1f3a816b9a0d2/data/political_data/republican_only.dev.en
        sha256: da2a8ac301562b521dc9922d9635ca030ee5e6dd3846183ae5848266df55ead9
    label_prefix: true
