"""Stands in for `merge`, which is quadratic: a word of a megabyte would take days.

A heap holds every pair that has a rank, and a linked list the symbols that are left. After a
merge, only the two new pairs are pushed, and stale entries are skipped when they come up.
"""

from bisect import bisect_right
from collections.abc import Callable
from heapq import heapify, heappop, heappush

from tokweb.pipeline.models.merging import NO_MERGE, MergeStep, Symbol

WINDOW = 4096


def merge_with_heap(
    symbols: list[Symbol],
    rank_of: Callable[[Symbol, Symbol], int],
    join: Callable[[Symbol, Symbol, int], Symbol],
    steps: list[MergeStep] | None = None,
) -> list[int]:
    if steps is None and len(symbols) > WINDOW:
        positions = _merge_in_windows(symbols, rank_of, join)
        if positions is not None:
            return positions
    return _merge_whole(symbols, rank_of, join, steps)


def _merge_in_windows(
    symbols: list[Symbol],
    rank_of: Callable[[Symbol, Symbol], int],
    join: Callable[[Symbol, Symbol, int], Symbol],
) -> list[int] | None:
    """Merge a window at a time, which keeps the heap in the processor's cache. None if unproved.

    Until a merge first crosses between two neighbouring tokens, they develop just as they would
    with nothing around them. So tokens are the right ones if each neighbouring pair, merged
    alone, stays apart. That holds inside a window; it is checked where two windows meet.
    """
    positions: list[int] = []
    tokens: list[Symbol] = []
    start = 0
    while start < len(symbols):
        window = symbols[start : start + WINDOW]
        edges = [*_merge_whole(window, rank_of, join), len(window)]
        if positions:
            pair = symbols[positions[-1] : start + edges[1]]
            if _merge_whole(pair, rank_of, join) != [0, start - positions[-1]]:
                return None
        if start + WINDOW < len(symbols):
            # The last tokens are the likeliest to change with what follows, so they go again.
            del edges[max(2, bisect_right(edges, WINDOW - WINDOW // 16)) :]
        positions += [start + at for at in edges[:-1]]
        tokens += [window[at] for at in edges[:-1]]
        start += edges[-1]
    for at, token in zip(positions, tokens, strict=True):
        symbols[at] = token
    return positions


def _merge_whole(
    symbols: list[Symbol],
    rank_of: Callable[[Symbol, Symbol], int],
    join: Callable[[Symbol, Symbol, int], Symbol],
    steps: list[MergeStep] | None = None,
) -> list[int]:
    count = len(symbols)
    if not count:
        return []
    following = list(range(1, count + 1))
    preceding = list(range(-1, count))
    ranks = [*map(rank_of, symbols, symbols[1:]), NO_MERGE]
    # One int for (rank, position) compares much faster than a tuple.
    queue = [rank * count + at for at, rank in enumerate(ranks) if rank != NO_MERGE]
    heapify(queue)
    while queue:
        rank, at = divmod(heappop(queue), count)
        if ranks[at] != rank:
            continue
        right = following[at]
        joined = symbols[at] = join(symbols[at], symbols[right], rank)
        if steps is not None:
            steps.append(MergeStep(at, right, rank))
        ranks[at] = ranks[right] = NO_MERGE
        after = following[at] = following[right]
        preceding[after] = at
        if after < count:
            rank = ranks[at] = rank_of(joined, symbols[after])
            if rank != NO_MERGE:
                heappush(queue, rank * count + at)
        before = preceding[at]
        if before >= 0:
            rank = ranks[before] = rank_of(symbols[before], joined)
            if rank != NO_MERGE:
                heappush(queue, rank * count + before)
    positions = []
    at = 0
    while at < count:
        positions.append(at)
        at = following[at]
    return positions
