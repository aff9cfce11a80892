# For benchmarks/methods.py: the doses of the figure.
prompt: {}
vector@0.2: {vector: {strength: 0.2}}
vector@0.4: {vector: {strength: 0.4}}
vector@0.6: {vector: {strength: 0.6}}
attribution@10x0.0: {mask: {ranking: attribution, k: 10, scale: 0.0}}
attribution@30x0.0: {mask: {ranking: attribution, k: 30, scale: 0.0}}
attribution@100x0.0: {mask: {ranking: attribution, k: 100, scale: 0.0}}
attribution@300x0.0: {mask: {ranking: attribution, k: 300, scale: 0.0}}
attribution@10x0.5: {mask: {ranking: attribution, k: 10, scale: 0.5}}
attribution@30x0.5: {mask: {ranking: attribution, k: 30, scale: 0.5}}
attribution@100x0.5: {mask: {ranking: attribution, k: 100, scale: 0.5}}
attribution@300x0.5: {mask: {ranking: attribution, k: 300, scale: 0.5}}
attribution@10x0.75: {mask: {ranking: attribution, k: 10, scale: 0.75}}
attribution@30x0.75: {mask: {ranking: attribution, k: 30, scale: 0.75}}
attribution@100x0.75: {mask: {ranking: attribution, k: 100, scale: 0.75}}
attribution@300x0.75: {mask: {ranking: attribution, k: 300, scale: 0.75}}
