"""Judges of style, the scores of single sentences, and significance."""
