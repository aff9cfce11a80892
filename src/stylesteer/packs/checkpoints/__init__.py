"""A method as a plain Hugging Face model, which needs no code of ours."""
