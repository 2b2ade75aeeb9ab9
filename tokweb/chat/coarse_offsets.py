"""Stands in for a long text's offsets, which take forty times the text's memory.

A mask asks only on which side of some edges each token lies. So the middle of each long stretch
between two edges is left out, and its tokens are only counted. The result is used only if the ids
around every edge, and the number of them all, come out as in the whole text.
"""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise, repeat
from operator import itemgetter

from tokweb.pipeline.alignment import Span
from tokweb.tokenizer import Tokenizer

LONG_TEXT = 2**20
# In characters: how much is kept at each end of a stretch. Long words need the wider margin.
_MARGINS = (64, 4096)


def coarse_offsets(tok: Tokenizer, text: str, ids: list[int], edges: Iterable[int]) -> list[Span]:
    """Each token's span if it is near one of `edges`, and else one between the same two edges."""
    stretches = list(pairwise(sorted({0, *edges, len(text)})))
    for margin in _MARGINS:
        if (offsets := _with_margin(tok, text, ids, stretches, margin)) is not None:
            return offsets
    return tok.encode(text, add_special_tokens=False).offsets


def _with_margin(
    tok: Tokenizer, text: str, ids: list[int], stretches: list[Span], margin: int
) -> list[Span] | None:
    def count(part: str) -> int:
        return len(tok.encode(part, add_special_tokens=False))

    gaps = [(start + margin, end - margin) for start, end in stretches if end - start > 4 * margin]
    kept = [(before[1], after[0]) for before, after in pairwise([(0, 0), *gaps, (len(text), 0)])]
    short = tok.encode("".join(text[start:end] for start, end in kept), add_special_tokens=False)
    short_ids, short_offsets = short.ids, short.offsets

    def token_at(place: int) -> int:
        return bisect_left(short_offsets, place, key=itemgetter(0))

    offsets: list[Span] = []
    done = first = 0
    for (start, end), gap in zip(kept, [*gaps, None], strict=True):
        shift, done = start - done, done + end - start
        # The tokens where two kept parts meet are not the whole text's, so they are left out too.
        last = token_at(done - margin // 2) if gap else len(short_ids)
        if short_ids[first:last] != ids[len(offsets) : len(offsets) + last - first]:
            return None
        offsets += [(left + shift, right + shift) for left, right in short_offsets[first:last]]
        if gap:
            stretch = text[gap[0] - margin : gap[1] + margin]
            left_out = count(stretch) - count(stretch[:margin] + stretch[-margin:])
            first = token_at(done + margin // 2)
            offsets += repeat(gap, first - last + left_out)
    return offsets if len(offsets) == len(ids) else None
