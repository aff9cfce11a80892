"""One file for each component."""
