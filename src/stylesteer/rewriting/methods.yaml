# The built-in methods. A run's config adds its own under `methods`, in the same form.

# Table 2 of Lai et al.
prompt: {}
ape: {mask: {selector: ape}}
avf: {mask: {selector: avf}}
pnma: {mask: {selector: pnma}}
sneuron: {mask: {selector: sneuron}, decoding: dola}
