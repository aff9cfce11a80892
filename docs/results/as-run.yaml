# After config/open.yaml, this gives the settings of the scores in open/.
tuning: {by: joint}
scorers: {judge: null, nli: null, sts: null}
