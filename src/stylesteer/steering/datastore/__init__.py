"""Datastores of a model's hidden states and next tokens, and search in them."""
