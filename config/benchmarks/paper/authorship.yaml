name: authorship
styles: [shakespeare, modern]
descriptions: {shakespeare: Shakespearean}
corpus: Shakespeare (Xu et al.)
credit: Xu et al. 2012
terms: No licence stated
train: 100000
validation: 500
test: 500
classifier:
  model: notaphoenix/shakespeare_classifier_model
  labels: {shakespeare: shakespearean, modern: modern}
# The placeholders mark stage directions.
cleaning: {detokenize: true, recase: true, placeholders: ["&bra;", "&ket;"]}
# These pairs overlap Jhamtani et al.'s splits, so the two must not be mixed.
sources:
  - files:
      shakespeare:
        path: shakespeare/xu/train_plays1and2_clean.original
        url: https://raw.githubusercontent.com/cocoxu/Shakespeare/ced63d473620e0f301ff87fbe14bdd99d5d9b2c4/data/align/model_16and7plays/data/train_plays1and2_clean.original
        sha256: 5fd325f8f78b2be5a3fa3d91769b505f114baed5711d918cc88edd4819c4ef2d
      modern:
        path: shakespeare/xu/train_plays1and2_clean.modern
        url: https://raw.githubusercontent.com/cocoxu/Shakespeare/ced63d473620e0f301ff87fbe14bdd99d5d9b2c4/data/align/model_16and7plays/data/train_plays1and2_clean.modern
        sha256: 5f7539fe2e461dbf01115626fcc6f787f281664497127be3e210f72f4678689c
    aligned: true
