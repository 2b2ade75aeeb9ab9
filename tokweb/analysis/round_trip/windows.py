"""A long text's changes, found a window at a time, so that the first need not wait for the rest.

A window is encoded and decoded alone, with a margin of text on either side. A stage may treat the
ends of that excerpt otherwise than it would in the whole text. So only changes between the margins
count, and only if the excerpt's decoding agrees there with the whole text's.
"""

from collections.abc import Iterator

from tokweb.analysis.round_trip.changes import Change, find_changes
from tokweb.tokenizer import Tokenizer

# In characters.
WINDOW = 5000
MARGIN = 250


def changes_by_window(tok: Tokenizer, text: str, decoded: str) -> Iterator[Change]:
    """What `find_changes` gives, without tracing all of a long text at once."""
    start = decoded_start = 0
    while start <= len(text):
        size = WINDOW + MARGIN
        ahead = text[start : start + size]
        if len(ahead) == size and decoded.startswith(ahead, decoded_start):
            start, decoded_start = start + WINDOW, decoded_start + WINDOW
            continue
        proved = _window(tok, text, decoded, start, decoded_start)
        if proved is None:
            yield from _rest(tok, text, decoded, start, decoded_start)
            return
        changes, end = proved
        yield from changes
        start, decoded_start = end, decoded_start + end - start + _growth(changes)


def _window(
    tok: Tokenizer, text: str, decoded: str, start: int, decoded_start: int
) -> tuple[list[Change], int] | None:
    """The changes from `start` on, and where the next window starts."""
    left, right = max(0, start - MARGIN), start + WINDOW + MARGIN
    excerpt, is_last = text[left:right], right >= len(text)
    back = tok.pipeline.decode(tok.pipeline.ids(excerpt, tok.encode_special_tokens), False)
    found = find_changes(tok, excerpt, back)

    # From here on, places count from the start of the excerpt. No change may lie across an edge.
    first, stop = start - left, len(excerpt) + 1 if is_last else start - left + WINDOW
    stop = next((c.span[0] for c in found if c.span[0] < stop < c.span[1]), stop)
    if stop <= first or any(c.span[0] < first < c.span[1] for c in found):
        return None
    inside = [change for change in found if first <= change.span[0] < stop]
    back_first = first + _growth([change for change in found if change.span[0] < first])
    back_stop = back_first + stop - first + _growth(inside)

    if is_last:
        agrees = back[back_first:] == decoded[decoded_start:]
    else:
        agrees = decoded.startswith(back[back_first:back_stop], decoded_start)
    moved = [change.moved(left, decoded_start - back_first) for change in inside]
    return (moved, left + stop) if agrees else None


def _rest(
    tok: Tokenizer, text: str, decoded: str, start: int, decoded_start: int
) -> Iterator[Change]:
    """The changes from `start` on, by tracing the whole text."""
    every = find_changes(tok, text, decoded)
    later = [c for c in every if c.span[0] >= start and c.decoded_span[0] >= decoded_start]
    end, right = (
        (later[0].span[0], later[0].decoded_span[0]) if later else (len(text), len(decoded))
    )
    was, now = text[start:end], decoded[decoded_start:right]
    if was != now:
        # The windows ended in the middle of what the whole text shows as one change.
        begun = every[-len(later) - 1]
        yield Change((start, end), was, now, (decoded_start, right), begun.stage, begun.component)
    yield from later


def _growth(changes: list[Change]) -> int:
    """How many characters longer they make the text."""
    return sum(len(change.became) - len(change.original) for change in changes)
