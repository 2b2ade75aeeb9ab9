"""Real files, texts and references that the tests and benchmarks share."""
