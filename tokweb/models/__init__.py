"""One word in, ids out."""
