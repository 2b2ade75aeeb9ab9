"""Exact tokenizers in pure Python."""
