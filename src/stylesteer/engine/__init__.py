"""The batching loop and the decoding rules. It knows nothing of styles."""
