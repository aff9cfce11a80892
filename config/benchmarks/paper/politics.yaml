name: politics
styles: [democratic, republican]
opposite: true
corpus: RtGender
credit: Voigt et al. 2018
terms: Research use
request: Download the corpus from https://nlp.stanford.edu/robvoigt/rtgender and unpack it.
train: 100000
validation: 1000
test: 1000
classifier:
  model: m-newhauser/distilbert-political-tweets
  labels: {democratic: Democrat, republican: Republican}
sources:
  - table: rtgender/facebook_congress_responses.csv
    text: response_text
    label: op_category
    labels: {democratic: Congress_Democratic, republican: Congress_Republican}
