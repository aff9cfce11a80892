"""Steer the style of a language model's text, and measure whether it worked."""

__all__: list[str] = []
