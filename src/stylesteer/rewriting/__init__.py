"""Turn sentences and a method into rewritten sentences."""
