name: formality
styles: [informal, formal]
cased: true
corpus: Pavlick formality scores
credit: Pavlick and Tetreault 2016
terms: CC BY 3.0; a third party's copy
stand_in_for: GYAFC
sources:
  - table:
      path: formality/pavlick/answers
      url: https://raw.githubusercontent.com/IgorFreik/Formality_Detection/83c3a0272017ab8d7d3a8344787d0c6d6b507050/data/answers
      sha256: 51fd5613f11afa28000291b6c1c0d223d87a5fd8429235cebea625052de330ec
    quoted: false
    text: 4
    score: 1
    tokenized: moses
    domain: answers
  - table:
      path: formality/pavlick/blog
      url: https://raw.githubusercontent.com/IgorFreik/Formality_Detection/83c3a0272017ab8d7d3a8344787d0c6d6b507050/data/blog
      sha256: 2a4364ed191c40b7b40a3f70bd0cb2bda6fdf9a81a446bded98c4178f805c6cf
      encoding: cp1252
    quoted: false
    text: 4
    score: 1
    tokenized: moses
    domain: blog
  - table:
      path: formality/pavlick/email
      url: https://raw.githubusercontent.com/IgorFreik/Formality_Detection/83c3a0272017ab8d7d3a8344787d0c6d6b507050/data/email
      sha256: e78f57a5fd854d99f51170da5403faeb1b9e1d7718100d7197c97ed2e5ca1009
    quoted: false
    text: 4
    score: 1
    tokenized: moses
    domain: email
  - table:
      path: formality/pavlick/news
      url: https://raw.githubusercontent.com/IgorFreik/Formality_Detection/83c3a0272017ab8d7d3a8344787d0c6d6b507050/data/news
      sha256: afc2b27bc30c00f541d8142599d75c377f917a0589139242098704758089896d
      encoding: cp1252
    quoted: false
    text: 4
    score: 1
    tokenized: moses
    domain: news
subsets:
  all: {}
  informal: {values: {max: -1}}
  formal: {values: {min: 1}}
  answers: {domain: answers}
  blog: {domain: blog}
  email: {domain: email}
  news: {domain: news}
