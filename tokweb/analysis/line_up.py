"""Lining up two nearly equal sequences in linear time."""

from collections.abc import Sequence
from itertools import compress, count
from operator import ne

_WINDOW = 48
_ANCHOR = 2


def shared_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many items agree from the start, and how many of the rest agree from the end."""
    most = min(len(old), len(new))
    head = next(compress(count(), map(ne, old, new)), most)
    tail = next(compress(count(), map(ne, reversed(old), reversed(new))), most)
    return head, min(tail, most - head)


def resync(old: str, new: str) -> list[int]:
    """For each character of `new`, the index in `old` of the one it is or stands in for."""
    sources: list[int] = []
    at, last = 0, max(len(old) - 1, 0)
    while (done := len(sources)) < len(new):
        if at < len(old) and old[at] == new[done]:
            sources.append(at)
            at += 1
            continue
        skipped, inserted = _way_back(old[at : at + _WINDOW], new[done : done + _WINDOW])
        sources += [min(at + n * skipped // inserted, last) for n in range(inserted)]
        at += skipped
    return sources


def _way_back(old: str, new: str) -> tuple[int, int]:
    """How much of each to pass over, at least, before they agree again."""
    best = len(old), len(new)
    for skipped in range(len(old)):
        if skipped >= sum(best):
            break
        inserted = new.find(old[skipped : skipped + _ANCHOR])
        if inserted >= 0 and skipped + inserted < sum(best):
            best = skipped, inserted
    return best
