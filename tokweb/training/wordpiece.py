"""Training WordPiece: learn BPE with `##` before all but a word's first character.

Only the vocabulary is kept, since WordPiece encodes by longest match and needs no merges. This is
the method of `tokenizers`. The WordPiece paper ranks pairs by the likelihood that merging them
gains, and not by their counts.
"""

from collections.abc import Mapping

from tokweb import spec
from tokweb.training import bpe
from tokweb.training.progress import Report, silent


def train(
    words: Mapping[str, int], options: bpe.Options, report: Report = silent
) -> spec.WordPiece:
    """The tokens that BPE would learn from `words`."""
    vocab = bpe.train(words, options, report).vocab
    return spec.WordPiece(vocab, continuing_subword_prefix=options.prefix)
