"""What a rewrite must keep of its source, and the reasons to doubt that it did."""
