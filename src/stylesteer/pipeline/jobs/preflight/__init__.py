"""Try everything that a run needs on a few sentences, before a night goes on it."""
