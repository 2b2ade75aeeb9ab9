"""Ids that spell the right text with other tokens, as those that a model generates often do."""

from collections.abc import Iterator
from itertools import accumulate, count, product

from tokweb.analysis.diff_ids.causes import Cause
from tokweb.pipeline.decoders import byte_value
from tokweb.pipeline.spelling import spelling_reader
from tokweb.spec.components import is_byte_level, unknown_id
from tokweb.tokenizer import Tokenizer

SPLIT_OTHERWISE = Cause(
    "split otherwise",
    "The ids spell the same text with other tokens. Generated ids often do, and so do those of "
    "another split rule or order of merges.",
)

_MOST_PLACES = 4
# No text holds these bytes, so they can stand for what is not text.
_WORD_EDGE, _WHOLE_TOKEN = b"\xfe", b"\xff"


def other_splits(
    tok: Tokenizer, own: list[list[int]], given: list[int]
) -> Iterator[list[list[int]]]:
    """Runs of `given` that spell what each text's `own` ids do, and are not all the same ids."""
    spellings = _spellings(tok, {*given}.union(*own))
    edges = list(accumulate((len(spellings[id]) for id in given), initial=0))
    spelled, index_at = b"".join(map(spellings.__getitem__, given)), dict(zip(edges, count()))

    def runs_for(ids: list[int]) -> Iterator[list[int]]:
        wanted, at = b"".join(map(spellings.__getitem__, ids)), -1
        for _ in range(_MOST_PLACES):
            if (at := spelled.find(wanted, at + 1)) < 0:
                return
            if at in index_at and at + len(wanted) in index_at:
                yield given[index_at[at] : index_at[at + len(wanted)]]

    return (list(runs) for runs in product(*map(runs_for, own)) if list(runs) != own)


def _spellings(tok: Tokenizer, ids: set[int]) -> dict[int, bytes]:
    """Each id's bytes of text, with the word edges that its prefix or suffix stands for."""
    model, read = tok.spec.model, spelling_reader(tok.spec)
    prefix = getattr(model, "continuing_subword_prefix", "")
    suffix = getattr(model, "end_of_word_suffix", "")
    has_bytes = getattr(model, "byte_fallback", False)
    added, unknown = tok.pipeline.added.tokens, unknown_id(model)

    def spell(id: int) -> bytes:
        token = tok.pipeline.id_to_token(id)
        if not token or id == unknown or (id in added and added[id].special):
            return b"%b%d%b" % (_WHOLE_TOKEN, id, _WHOLE_TOKEN)
        if has_bytes and (byte := byte_value(token)) is not None:
            return bytes([byte])
        text = token.encode() if id in added and is_byte_level(tok.spec) else read(token)
        opens = bool(prefix) and not token.startswith(prefix)
        closes = bool(suffix) and token.endswith(suffix)
        return _WORD_EDGE * opens + text + _WORD_EDGE * closes

    return {id: spell(id) for id in ids}
