name: sentiment
styles: [negative, positive]
corpus: Yelp
credit: Shen et al. 2017; Li et al. 2018
terms: CC BY-SA 4.0 (Li et al.'s files)
classifier:
  model: distilbert/distilbert-base-uncased-finetuned-sst-2-english
  labels: {positive: POSITIVE, negative: NEGATIVE}
placeholders: [_num_]
# Half of a review's sentence has mostly given its sentiment away.
prompt_words: 3
sources:
  - lines:
      path: yelp/shen/sentiment.test.1
      url: https://raw.githubusercontent.com/shentianxiao/language-style-transfer/f078a9d342705ea62b04dd3ac5926d3467c2ac63/data/yelp/sentiment.test.1
      sha256: a66e0ec3f0e1230ad4d2c822750a381cf6d99a99fa9b5ae79546f21ff79ed5c3
    value: 1
    split: train
    tokenized: moses
  - lines:
      path: yelp/shen/sentiment.test.0
      url: https://raw.githubusercontent.com/shentianxiao/language-style-transfer/f078a9d342705ea62b04dd3ac5926d3467c2ac63/data/yelp/sentiment.test.0
      sha256: b7466e8859e9948892a859af7938a82c801c99b69f884014082fd072a155bbf2
    value: -1
    split: train
    tokenized: moses
  - lines:
      path: yelp/li/sentiment.dev.1
      url: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/sentiment.dev.1
      sha256: b9c49b3b9b761cdd3daa3ca554aaaf97d3f3a46b264894f483704a8d6c143f07
    value: 1
    split: validation
    tokenized: moses
  - lines:
      path: yelp/li/sentiment.dev.0
      url: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/sentiment.dev.0
      sha256: 085ac5d10594f7a433c00c13a8cb10940a43b4a0d777d2d99b265a639fdfcfec
    value: -1
    split: validation
    tokenized: moses
  - table:
      path: yelp/li/reference.1
      url: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/reference.1
      sha256: 5cc4011b1e7fdd72a3c56786a02ab2e50caf08ffd3bbd70bde854322e809f734
    quoted: false
    text: 1
    value: 1
    split: test
    tokenized: moses
  - table:
      path: yelp/li/reference.0
      url: https://raw.githubusercontent.com/lijuncen/Sentiment-and-Style-Transfer/14a48fa3f49a5d0020083830901037a4640deab4/data/yelp/reference.0
      sha256: a0a162722a4dcbc2d38fd9770f37d39f383777e0c545a6df5cd7ac58247d7a77
    quoted: false
    text: 1
    value: -1
    split: test
    tokenized: moses
subsets:
  all: {}
  negative: {values: {max: -1}}
  positive: {values: {min: 1}}
