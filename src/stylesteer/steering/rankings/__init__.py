"""One file for each neuron ranking."""
