"""Judges of style, and the scores of single sentences."""
