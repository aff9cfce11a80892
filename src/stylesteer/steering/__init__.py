"""From activation statistics to the neurons that a method switches off."""
