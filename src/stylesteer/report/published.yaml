# Figures for Llama 3 8B from Lai, Hangya and Fraser, "Style-Specific Neurons for Steering LLMs in
# Text Style Transfer", EMNLP 2024 (arXiv:2410.00593). Each list has one figure for each direction,
# in the paper's order: formality, toxicity, politics, politeness, authorship, sentiment.
#
# A claim says that `method` is above (expect: 1) or below (expect: -1) `baseline` on `score`.
# `tests` are our comparisons; there are several where the paper can be read in several ways.

- claim: sNeuron-TST reaches the target style more often than the plain model
  source: Table 2
  method: [80.80, 14.40, 55.36, 31.98, 37.81, 50.30, 80.63, 23.27, 73.40, 45.14, 77.93, 54.73]
  baseline: [80.00, 11.20, 47.67, 29.04, 35.50, 48.20, 79.50, 14.80, 63.80, 43.80, 76.40, 52.80]
  tests:
    - {method: sneuron, baseline: prompt, score: accuracy, expect: 1}
    - {method: sneuron-normed, baseline: prompt, score: accuracy, expect: 1}
    - {method: sneuron-driver, baseline: prompt-driver, score: accuracy, expect: 1}

- claim: Deactivating the source style's neurons helps
  source: Tables 1 and 4
  # Formality and politeness, then toxicity and authorship.
  method: [80.53, 13.63, 80.06, 19.37, 52.63, 31.07, 68.39, 44.71]
  baseline: [80.00, 11.20, 79.50, 14.80, 47.67, 29.04, 63.80, 43.80]
  tests:
    - {method: zero-source, baseline: prompt, score: accuracy, expect: 1}

- claim: Deactivating the target style's neurons hurts
  source: Table 1
  # Formality and politeness.
  method: [76.25, 8.51, 65.50, 9.27]
  baseline: [80.00, 11.20, 79.50, 14.80]
  tests:
    - {method: zero-target, baseline: prompt, score: accuracy, expect: -1}

- claim: Removing the overlap helps
  source: Table 3
  method: [79.40, 13.63, 49.78, 29.82, 37.51, 49.70, 80.10, 21.73, 63.00, 45.42, 79.75, 51.70]
  baseline: [74.00, 12.20, 47.57, 28.44, 40.90, 44.80, 77.10, 18.20, 55.80, 44.60, 78.90, 48.00]
  tests:
    - {method: zero-source, baseline: ape, score: accuracy, expect: 1}
    - {method: zero-source, baseline: keep-overlap, score: accuracy, expect: 1}

- claim: Layer contrast restores fluency
  source: Tables 1 and 2
  # Formality and politeness.
  method: [90.79, 81.46, 104.92, 83.36]
  baseline: [104.17, 96.83, 127.26, 105.12]
  tests:
    - {method: sneuron, baseline: zero-source, score: perplexity, expect: -1}
    - {method: sneuron-normed, baseline: zero-source, score: perplexity, expect: -1}
  # Loops have a low perplexity, so fewer well-formed outputs would void that evidence.
  guards:
    - {method: sneuron, baseline: zero-source, score: well_formed, expect: 1}
    - {method: sneuron-normed, baseline: zero-source, score: well_formed, expect: 1}

- claim: Late layers beat early ones
  source: Table 6
  method: [80.80, 14.40, 55.36, 31.98, 37.81, 50.30, 80.63, 23.27, 73.40, 45.14, 77.93, 54.73]
  baseline: [78.14, 12.63, 49.25, 25.41, 36.26, 46.25, 76.58, 20.57, 65.87, 42.43, 73.12, 50.28]
  tests:
    - {method: sneuron, baseline: sneuron-low, score: accuracy, expect: 1}
    - {method: sneuron-normed, baseline: sneuron-low-normed, score: accuracy, expect: 1}

- claim: sNeuron-TST copies its input less often
  source: Figure 4, a chart whose figures are not given
  tests:
    - {method: sneuron, baseline: prompt, score: copy_rate, expect: -1}
    - {method: sneuron-normed, baseline: prompt, score: copy_rate, expect: -1}
    - {method: sneuron-driver, baseline: prompt-driver, score: copy_rate, expect: -1}
