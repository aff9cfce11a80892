"""What runs the model for the loop: `torch`, `cpu` and `cuda`."""
