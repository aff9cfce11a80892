"""Benchmarks and their corpora: downloading, reading, cleaning and splitting."""
