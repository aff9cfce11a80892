"""Find the prose in a document, so that all else can come back byte for byte."""
