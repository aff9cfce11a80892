"""One file for each score."""
