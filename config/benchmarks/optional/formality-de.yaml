name: formality-de
language: de
styles: [informal, formal]
cased: true
corpus: CoCoA-MT, German
credit: Nădejde et al. 2022
terms: CDLA-Sharing-1.0
validation: 40
test: 200
# Its segments often have several sentences, and half are over 120 characters.
cleaning: {max_length: 200}
sources:
  - files:
      informal:
        path: cocoa-mt/formality-control.train.telephony.en-de.informal.de
        url: https://raw.githubusercontent.com/amazon-science/contrastive-controlled-mt/441e23a7c41beeac6329ffdb27d47024eb71b829/IWSLT2022/data/train/en-de/formality-control.train.telephony.en-de.informal.de
        sha256: 35ca8d6c4985ea4881f8b7e96549c6510b9d5bd588268c4de4de56b3728f788a
      formal:
        path: cocoa-mt/formality-control.train.telephony.en-de.formal.de
        url: https://raw.githubusercontent.com/amazon-science/contrastive-controlled-mt/441e23a7c41beeac6329ffdb27d47024eb71b829/IWSLT2022/data/train/en-de/formality-control.train.telephony.en-de.formal.de
        sha256: 57db362deab13943652d0741aeaae31f852196dda89ea92f6fb9d0644116aebe
    aligned: true
    split: train
  - files:
      informal:
        path: cocoa-mt/formality-control.train.topical-chat.en-de.informal.de
        url: https://raw.githubusercontent.com/amazon-science/contrastive-controlled-mt/441e23a7c41beeac6329ffdb27d47024eb71b829/IWSLT2022/data/train/en-de/formality-control.train.topical-chat.en-de.informal.de
        sha256: 8e6f6ec6c2518f71559c4d727f3642d5e5e56e0a80fd932bf14ab02b53138936
      formal:
        path: cocoa-mt/formality-control.train.topical-chat.en-de.formal.de
        url: https://raw.githubusercontent.com/amazon-science/contrastive-controlled-mt/441e23a7c41beeac6329ffdb27d47024eb71b829/IWSLT2022/data/train/en-de/formality-control.train.topical-chat.en-de.formal.de
        sha256: 7c164b587d0a40b4e735afda4dee8b24e737346c99ec811660d680138b269c11
    aligned: true
    split: train
  - files:
      informal:
        path: cocoa-mt/formality-control.test.en-de.informal.de
        url: https://raw.githubusercontent.com/amazon-science/contrastive-controlled-mt/441e23a7c41beeac6329ffdb27d47024eb71b829/IWSLT2022/data/test/en-de/formality-control.test.en-de.informal.de
        sha256: 0f51bacef215e20e9335327e6afbe4941c9f77bea12c6711c450970e376f7e0c
      formal:
        path: cocoa-mt/formality-control.test.en-de.formal.de
        url: https://raw.githubusercontent.com/amazon-science/contrastive-controlled-mt/441e23a7c41beeac6329ffdb27d47024eb71b829/IWSLT2022/data/test/en-de/formality-control.test.en-de.formal.de
        sha256: 7e776b9a30a9044725d27f09306dec167fa41ad2c2ba6b45012ab2862adf4143
    aligned: true
    split: test
