"""Shortcuts. Each stands in for something in `pipeline/`, and gives exactly its results.

Nothing here is needed to understand a tokenizer. A module says which plain function it replaces
and why that is sound, `tests/fast/` holds the two equal, and `scripts/bench --section shortcuts`
measures what each one buys by taking it out.
"""
