"""The merge loop of BPE, as the textbook has it. `fast/models/merging.py` does it with a heap."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, TypeVar

Symbol = TypeVar("Symbol")

# Above any rank that a file within the size limit can hold, yet a one-digit int in CPython.
NO_MERGE = 2**30 - 1


class MergeStep(NamedTuple):
    """The symbols that start at positions `left` and `right` were joined."""

    left: int
    right: int
    rank: int


def merge(
    symbols: list[Symbol],
    rank_of: Callable[[Symbol, Symbol], int],
    join: Callable[[Symbol, Symbol, int], Symbol],
    steps: list[MergeStep] | None = None,
) -> list[int]:
    """Join the neighbours of lowest rank, the leftmost if they tie, until no pair has a rank.

    A joined symbol is stored in `symbols` at the position of its first part. Returns the positions
    that are left, and appends each merge to `steps`.
    """
    positions = list(range(len(symbols)))
    while len(positions) > 1:
        rank, left, right = min(
            (rank_of(symbols[left], symbols[right]), left, right)
            for left, right in pairwise(positions)
        )
        if rank == NO_MERGE:
            break
        symbols[left] = join(symbols[left], symbols[right], rank)
        positions.remove(right)
        if steps is not None:
            steps.append(MergeStep(left, right, rank))
    return positions
