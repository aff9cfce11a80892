"""The batching loop, its back ends and the decoding rules. It knows nothing of styles."""
