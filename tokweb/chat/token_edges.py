"""Which id starts at a place in a text, found without offsets, which are slow.

The ids of the text up to a place are the start of the whole text's ids, unless a token lies across
that place. Nothing reaches across an added token, so it is enough to encode the text since the last
one again, which in a chat is a few characters: `<|im_start|>assistant\\n`.
"""

from itertools import pairwise
from weakref import WeakKeyDictionary

from tokweb.pipeline.pipeline import Pipeline
from tokweb.spec.components import unknown_id
from tokweb.tokenizer import Tokenizer

# In characters: how far before a place an added token is looked for.
_REACH = 200
_REMEMBERED = 256

_known_ids: WeakKeyDictionary[Pipeline, dict[tuple[str, bool], list[int]]] = WeakKeyDictionary()


def token_edges(tok: Tokenizer, text: str, ids: list[int], places: list[int]) -> list[int] | None:
    """How many ids lie before each of the rising `places`. None if one is inside a token."""
    stretches = _since_added_tokens(tok, text, ids, places)
    if stretches is None:
        return _by_cutting(tok, text, ids, places)
    pieces = (_short_ids(tok, piece) for _, piece in stretches)
    edges, unknown = [], [unknown_id(tok.spec.model)]
    for (first, _), piece in zip(stretches, pieces, strict=True):
        # One unknown token may stand for characters on both sides.
        if piece != ids[first : first + len(piece)] or piece[-1:] == unknown:
            return None
        edges.append(first + len(piece))
    return edges


def _short_ids(tok: Tokenizer, text: str) -> list[int]:
    """Every chat of a data set has the same few texts before its edges."""
    pipeline, key = tok.pipeline, (text, tok.encode_special_tokens)
    known = _known_ids.setdefault(pipeline, {})
    if (ids := known.get(key)) is None:
        if len(known) >= _REMEMBERED:
            known.clear()
        ids = known[key] = pipeline.ids_of_each([text], tok.encode_special_tokens)[0]
    return ids


def _since_added_tokens(
    tok: Tokenizer, text: str, ids: list[int], places: list[int]
) -> list[tuple[int, str]] | None:
    """For each place, the index of the last added token before it, and the text from there on."""
    added = tok.pipeline.added.tokens
    present = {added[id].content: id for id in added.keys() & set(ids) if not added[id].normalized}
    # Only then is the nth spelling of a token the nth of its id.
    usable = {token: id for token, id in present.items() if text.count(token) == ids.count(id)}
    stretches, start, index = [], 0, 0
    for place in places:
        near = max(start, place - _REACH)
        at, token = max(
            [(text.rfind(each, near, place), each) for each in usable], default=(-1, "")
        )
        if at < 0:
            return None
        index -= 1
        for _ in range(text.count(token, start, at) + 1):
            index = ids.index(usable[token], index + 1)
        start = at
        stretches.append((index, text[at:place]))
    return stretches


def _by_cutting(tok: Tokenizer, text: str, ids: list[int], places: list[int]) -> list[int] | None:
    """Encode each part between two places alone, and see that together they give the same ids."""
    parts = [text[start:end] for start, end in pairwise([0, *places, len(text)])]
    edges = [0]
    for piece in tok.pipeline.ids_of_each(parts, tok.encode_special_tokens):
        if piece != ids[edges[-1] : edges[-1] + len(piece)]:
            return None
        edges.append(edges[-1] + len(piece))
    return edges[1:-1] if edges[-1] == len(ids) else None
