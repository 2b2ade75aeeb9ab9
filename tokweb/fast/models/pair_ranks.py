"""Stands in for BPE's dict from a pair of ids to its rank.

There is a small dict for each left id, because two look-ups by int cost less than building one
tuple. A large model fills these in only as pairs occur.
"""

from collections.abc import Callable, Mapping
from itertools import count
from typing import NamedTuple

from tokweb.pipeline.models.merging import NO_MERGE
from tokweb.spec import Merges

MOST_LEARNED = 1_000_000

RanksByRight = dict[int, int]


class PairRanks(NamedTuple):
    """A pair's rank is `rows[left].get(right, absent) or find(left, right)`.

    `absent` is NO_MERGE if the rows are complete, and 0 if `find` must be asked. The pair whose
    rank is 0 therefore goes to `find` too, which gives it.
    """

    rows: list[RanksByRight] | dict[int, RanksByRight]
    absent: int
    find: Callable[[int, int], int]


def index_all(vocab: Mapping[str, int], merges: Merges) -> PairRanks:
    size = max(vocab.values(), default=0) + 1
    no_merges: RanksByRight = {}
    rows: list[RanksByRight] | dict[int, RanksByRight]
    if size <= 2 * len(vocab):
        rows = [no_merges] * size
    else:
        rows = dict.fromkeys(vocab.values(), no_merges)
    for left in set(merges.lefts):
        rows[left] = {}
    for left, right, rank in zip(merges.lefts, merges.rights, count()):
        rows[left][right] = rank
    return PairRanks(rows, NO_MERGE, lambda left, right: 0)


def index_on_demand(vocab: Mapping[str, int], merges: Merges) -> PairRanks:
    """Learns each pair when first asked: a text meets few of a large model's merges.

    Ids must count up from 0, and a merge's result must be spelled as its halves are. Then the
    only merges that can join a pair are those that make the token which the pair spells.
    """
    lefts = merges.lefts
    spellings = list(vocab)
    last_to_make = [-1] * len(vocab)
    earlier_to_make = []
    for rank, result in enumerate(merges.results):
        earlier_to_make.append(last_to_make[result])
        last_to_make[result] = rank
    unused: RanksByRight = {}
    rows = [unused] * len(spellings)
    room = MOST_LEARNED

    def find(left: int, right: int) -> int:
        nonlocal room
        if right in (row := rows[left]):
            return row[right]
        spelled = spellings[left] + spellings[right]
        rank = last_to_make[vocab[spelled]] if spelled in vocab else -1
        while rank >= 0 and lefts[rank] != left:
            rank = earlier_to_make[rank]
        if rank < 0:
            rank = NO_MERGE
        if (room := room - 1) < 0:
            rows[:], room = [unused] * len(rows), MOST_LEARNED
        if (row := rows[left]) is unused:
            rows[left] = {right: rank}
        else:
            row[right] = rank
        return rank

    return PairRanks(rows, 0, find)
