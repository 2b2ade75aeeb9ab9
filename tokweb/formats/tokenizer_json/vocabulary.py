"""Ids and tokens of a spec, for the parts of a file that spell out the other one."""

from collections.abc import Mapping

from tokweb import spec


def tokens_by_id(model: spec.Model) -> dict[int, str]:
    if isinstance(model, spec.Unigram):
        return dict(enumerate(model.pieces))
    return dict(zip(model.vocab.values(), model.vocab, strict=True))


def added_ids(tokenizer: spec.Spec) -> dict[str, int]:
    """The id that each added token gets: the model's own, or else the next after the model's."""
    model = tokenizer.model
    vocab: Mapping[str, int]
    if isinstance(model, spec.Unigram):
        size = len(model.pieces)
        vocab = dict(zip(model.pieces, range(size), strict=True))
    else:
        size, vocab = len(model.vocab), model.vocab
    ids: dict[str, int] = {}
    for token in tokenizer.added_tokens:
        if token.content and token.content not in ids:
            known = vocab.get(token.content)
            ids[token.content] = size if known is None else known
            size += known is None
    return ids
