"""The batching engine, and one file for each decoding rule."""
