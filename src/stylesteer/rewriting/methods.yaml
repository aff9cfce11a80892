# The built-in methods. A run's config adds its own under `methods`, in the same form.

# Table 2 of Lai et al.
prompt: {}
ape: {mask: {ranking: ape}}
avf: {mask: {ranking: avf}}
pnma: {mask: {ranking: pnma}}
sneuron: {mask: {ranking: sneuron}, decoding: dola}

# Its ablations. Each changes one thing.
zero-source: {mask: {ranking: sneuron}}
zero-target: {mask: {ranking: sneuron, side: target}}
zero-both: {mask: {ranking: sneuron, side: both}}
keep-overlap: {mask: {ranking: sneuron, remove_overlap: false}}
contrast-only: {decoding: dola}
sneuron-low: {mask: {ranking: sneuron}, decoding: {name: dola, layers: low}}
sneuron-nucleus: {mask: {ranking: sneuron}, decoding: nucleus}
sneuron-search: {mask: {ranking: sneuron}, decoding: contrastive-search}

# Layer contrast as the papers describe it, not as their code has it.
sneuron-normed:
  mask: {ranking: sneuron}
  decoding: {name: dola, final_norm: true, true_jsd: true}
sneuron-low-normed:
  mask: {ranking: sneuron}
  decoding: {name: dola, layers: low, final_norm: true, true_jsd: true}

# Where the authors' code departs from their paper.
frequency-difference: {mask: {ranking: frequency-difference}, decoding: dola}
model-contrast: {mask: {ranking: sneuron}, decoding: model-contrast}
sneuron-target: {mask: {ranking: sneuron, side: target}, decoding: dola}

# The settings of the authors' released driver, on the paper's mask and on the plain model.
prompt-driver: {prompt: driver, repetition_penalty: 1.2}
sneuron-driver:
  mask: {ranking: sneuron}
  decoding: {name: dola, layers: masked}
  prompt: driver
  repetition_penalty: 1.2

# A datastore of the target style (Trotta et al.), alone and on the masked model.
knn: {retrieval: {}}
sneuron+knn: {mask: {ranking: sneuron}, retrieval: {}}

# Controls, which the paper lacks.
random: {mask: {ranking: random}}
copy: {control: copy}
unrelated: {control: unrelated}
reference: {control: reference}

# Beyond the papers. Their settings were chosen on the validation sentences of `open`.
few-shot: {examples: 4}
vector: {vector: {}}
shift: {shift: {}}
best-of-n:
  choose:
    rounds:
      - [{}, &sample {decoding: nucleus}, *sample, *sample, *sample, *sample, *sample, *sample]
adaptive:
  choose:
    enough: 0.6
    rounds:
      - [{}, {shift: {}}, {vector: {}}]
      - [{shift: &firm {strength: 4, budget: 2}}, {shift: {strength: 3, budget: null}}, {examples: 4}]
      - [{shift: *firm, decoding: nucleus}, {vector: {strength: 0.6, budget: 2}, decoding: nucleus}]
checked:
  choose: &checks
    strength: 0.5
    least_entailment: 0.6
    keep_styled: true
    tidy: true
    rounds:
      - [{prompt: editor, decoding: {name: copying, bonus: 0.75}}]
      - [&close {prompt: careful, decoding: {name: copying, bonus: 4}}]
      - [&closest {prompt: careful, decoding: {name: copying, bonus: 8}}]
      - [{vector: {}, decoding: {name: copying, bonus: 1.5}}]
      - [{vector: {}}, {prompt: editor}]
      - [{prompt: editor, shift: {}}, &drawn {vector: {strength: 0.6, budget: 2}, decoding: nucleus}]

# For a pack with demonstrations. Its attempts share the long prompt, which a vector would not.
demonstrated:
  choose:
    <<: *checks
    least_style: 0.2
    rounds:
      - [{prompt: editor, decoding: {name: copying, bonus: 1.25}}]
      - [{prompt: editor, decoding: {name: copying, bonus: 4}}]
      - [&varied {prompt: editor, decoding: {name: nucleus, temperature: 0.7}}, *varied, *varied, *varied]

# Neurons picked by their effect, and two controls.
attribution: {mask: {ranking: attribution}}
attribution-random: {mask: {ranking: attribution, shuffle: true}}
sneuron-scaled: {mask: {ranking: sneuron, grid: attribution}}

# Writes the pairs that an adapter is trained on. It pushes from the start: a copy teaches nothing.
pair-writer:
  choose:
    least_entailment: 0.3
    enough: 0.5
    tidy: true
    rounds:
      - [{prompt: editor, vector: {}}]
      - [{prompt: editor, shift: {}}]
      - [{prompt: editor, shift: *firm}]

# These need a trained adapter.
adapter: &adapter {prompt: editor, adapter: {}}
adapter+vector: {<<: *adapter, vector: {}}
adapter+checked:
  choose:
    <<: *checks
    rounds:
      - [*adapter]
      - [*close]
      - [*closest]
      - [{<<: *adapter, vector: {}}]
      - [{<<: *adapter, shift: {}}, {prompt: editor, vector: {}}]
      - [*drawn, {<<: *adapter, vector: {}, decoding: nucleus}]
