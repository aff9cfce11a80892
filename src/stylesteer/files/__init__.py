"""The files that users give to the commands, and get back from them."""
