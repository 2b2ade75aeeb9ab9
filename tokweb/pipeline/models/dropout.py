"""BPE dropout: merging that passes over each candidate at random, to vary a text's tokens.

The odds of a result depend on how `tokenizers` keeps its queue, so this loop keeps one alike. A
merge that was passed over is offered again after any entry is accepted, even an outdated one.
"""

import random
from collections.abc import Mapping, Sequence
from heapq import heappop, heappush


def merge_with_dropout(
    symbols: list[int], ranks: Mapping[tuple[int, int], int], results: Sequence[int], dropout: float
) -> list[int]:
    """Like `merging.merge`. The draws come from `random`, so `random.seed` repeats them."""
    size = len(symbols)
    # Each position that is left, with its neighbours. A symbol at an end has -1 or `size` for one.
    following = {at: at + 1 for at in range(size)}
    preceding = {at: at - 1 for at in range(size + 1)}
    queue: list[tuple[int, int]] = []
    passed_over: list[tuple[int, int]] = []

    def rank_at(left: int) -> int | None:
        right = following.get(left, size)
        return ranks.get((symbols[left], symbols[right])) if right < size else None

    def offer(left: int) -> None:
        if (rank := rank_at(left)) is not None:
            heappush(queue, (rank, left))

    for at in range(size):
        offer(at)
    while queue:
        rank, left = heappop(queue)
        if random.random() < dropout:
            passed_over.append((rank, left))
            continue
        while passed_over:
            heappush(queue, passed_over.pop())
        if (present := rank_at(left)) is None or results[present] != results[rank]:
            continue
        symbols[left] = results[rank]
        following[left] = following.pop(following[left])
        preceding[following[left]] = left
        offer(preceding[left])
        offer(left)
    return list(following)
