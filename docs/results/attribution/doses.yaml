# For benchmarks/methods.py: the steering vector at several strengths.
prompt: {}
vector@0.2: {vector: {strength: 0.2}}
vector@0.4: {vector: {strength: 0.4}}
vector@0.6: {vector: {strength: 0.6}}
