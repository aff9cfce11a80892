"""What the neurons of a style respond to, and what they make the model say."""
