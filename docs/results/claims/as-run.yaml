# After config/open.yaml, this gives the settings of the rewrites in this folder.
tuning: {by: joint}
generation: {dtype: auto}
scorers: {dtype: float32, judge: null, nli: null, sts: null}
