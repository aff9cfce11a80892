"""Steer the style of a language model's text, and measure whether it worked."""

from pathlib import Path

__all__ = ["STYLE_SCORES"]

# What to give `evaluate.load` for the style scores.
STYLE_SCORES = str(Path(__file__).parent / "scoring" / "style_scores.py")
