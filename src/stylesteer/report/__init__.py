"""Tables and figures: queries over per-sentence records."""
