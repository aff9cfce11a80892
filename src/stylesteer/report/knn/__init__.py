"""The tables and figures of the style kNN-LM."""
