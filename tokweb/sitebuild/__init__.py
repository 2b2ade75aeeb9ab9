"""Assembles the static site. None of this runs in the browser."""
