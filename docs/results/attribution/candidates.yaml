# For benchmarks/methods.py --sentences 16: `adaptive` and `checked`, each also with attribution in place of a shift.
adaptive:
  choose:
    enough: 0.6
    rounds:
      - [{}, {shift: {}}, {vector: {}}]
      - [{shift: &firm {strength: 4, budget: 2}}, {shift: {strength: 3, budget: null}}, {examples: 4}]
      - &last [{shift: *firm, decoding: nucleus}, {vector: {strength: 0.6, budget: 2}, decoding: nucleus}]
adaptive+attribution:
  choose:
    enough: 0.6
    rounds:
      - [{}, {shift: {}}, {vector: {}}]
      - [{shift: *firm}, {mask: {ranking: attribution, k: 100, scale: 0.5}}, {examples: 4}]
      - *last
checked:
  choose: &checks
    strength: 0.5
    least_entailment: 0.6
    keep_styled: true
    tidy: true
    rounds:
      - &one [{prompt: editor, decoding: {name: copying, bonus: 0.75}}]
      - &two [{prompt: careful, decoding: {name: copying, bonus: 4}}]
      - &three [{prompt: careful, decoding: {name: copying, bonus: 8}}]
      - &four [{vector: {}, decoding: {name: copying, bonus: 1.5}}]
      - &five [{vector: {}}, {prompt: editor}]
      - [{prompt: editor, shift: {}}, &drawn {vector: {strength: 0.6, budget: 2}, decoding: nucleus}]
checked+attribution:
  choose:
    <<: *checks
    rounds: [*one, *two, *three, *four, *five, [{mask: {ranking: attribution, k: 100, scale: 0.5}}, *drawn]]
