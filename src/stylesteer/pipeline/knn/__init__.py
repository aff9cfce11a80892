"""The kNN-LM branch of the workflow: its plan, and the work of each rule."""
