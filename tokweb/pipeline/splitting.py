"""What each split behaviour makes of a pattern's matches."""

from collections.abc import Callable, Iterable

from tokweb import spec
from tokweb.pipeline.alignment import Span

# Given whether the previous span and this one are matches: do they form one piece?
_JOINS: dict[spec.Behavior, Callable[[bool, bool], bool]] = {
    "Removed": lambda previous, this: False,
    "Isolated": lambda previous, this: False,
    "MergedWithPrevious": lambda previous, this: this and not previous,
    "MergedWithNext": lambda previous, this: previous and not this,
    "Contiguous": lambda previous, this: previous == this,
}


def piece_spans(
    matches: Iterable[Span], size: int, behavior: spec.Behavior, invert: bool
) -> list[Span]:
    """The pieces, none empty, of a text of `size` characters."""
    joins = _JOINS[behavior]
    pieces: list[Span] = []
    previous = False
    for start, end, is_match in _with_gaps(matches, size, invert):
        if pieces and joins(previous, is_match):
            pieces[-1] = (pieces[-1][0], end)
        elif not (is_match and behavior == "Removed"):
            pieces.append((start, end))
        previous = is_match
    return [piece for piece in pieces if piece[0] < piece[1]]


def _with_gaps(matches: Iterable[Span], size: int, invert: bool) -> Iterable[tuple[int, int, bool]]:
    """The start and end of each match and of each gap, and whether it counts as a match."""
    done = 0
    for start, end in matches:
        if done < start:
            yield done, start, invert
        yield start, end, not invert
        done = end
    if done < size:
        yield done, size, invert
