"""transformers' own model code, for every family and device. It is the reference."""
