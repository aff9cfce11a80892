"""Style packs: a style model and a judge in one file, and the Python interface to them."""
