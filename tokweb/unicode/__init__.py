"""Character data and regular expressions, the same on every interpreter."""
