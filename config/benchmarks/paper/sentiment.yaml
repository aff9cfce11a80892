name: sentiment
styles: [positive, negative]
opposite: true
corpus: Yelp
credit: Shen et al. 2017
terms: Those of the Yelp Open Dataset
request: Copy them from data/yelp in https://github.com/shentianxiao/language-style-transfer.
train: 100000
validation: 1000
test: 1000
classifier:
  model: distilbert/distilbert-base-uncased-finetuned-sst-2-english
  labels: {positive: POSITIVE, negative: NEGATIVE}
cleaning: {detokenize: true, recase: true, placeholders: [_num_]}
sources:
  - files:
      positive: yelp/shen/sentiment.train.1
      negative: yelp/shen/sentiment.train.0
  - files:
      positive:
        path: yelp/shen/sentiment.test.1
        url: https://raw.githubusercontent.com/shentianxiao/language-style-transfer/f078a9d342705ea62b04dd3ac5926d3467c2ac63/data/yelp/sentiment.test.1
        sha256: a66e0ec3f0e1230ad4d2c822750a381cf6d99a99fa9b5ae79546f21ff79ed5c3
      negative:
        path: yelp/shen/sentiment.test.0
        url: https://raw.githubusercontent.com/shentianxiao/language-style-transfer/f078a9d342705ea62b04dd3ac5926d3467c2ac63/data/yelp/sentiment.test.0
        sha256: b7466e8859e9948892a859af7938a82c801c99b69f884014082fd072a155bbf2
    split: test
