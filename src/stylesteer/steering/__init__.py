"""What is learnt from examples of styles, and the components that steer a model with it."""
