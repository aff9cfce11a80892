"""Take the sentences out of a document, and put their rewrites back."""
