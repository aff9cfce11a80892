"""The jobs of the kNN-LM."""
