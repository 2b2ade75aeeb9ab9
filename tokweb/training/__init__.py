"""Learning a vocabulary from text.

`corpus.py` turns texts into word counts. Each algorithm then has a file, whose `train` takes those
counts and gives a model's spec. All break ties by a fixed rule, so neither the order of the texts
nor the hash seed changes a result.
"""
