"""Bytes to a checked spec, and back."""
