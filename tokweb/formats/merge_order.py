"""Between the two ways to order BPE: a ranked list of pairs, and a score for each token.

One fact makes the translation exact. Two neighbours that spell a token were built with no help
from outside their span, so they are the pair that the token's own text reaches last. Each token
therefore has at most one pair that ever makes it, and listing its other splits does no harm.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import count, groupby, pairwise
from math import inf

from tokweb import speedups
from tokweb.formats.node import quote
from tokweb.pipeline.models.merging import NO_MERGE, MergeStep
from tokweb.spec import Bpe

Pair = tuple[str, str]
RankOf = Callable[[str, str], int]


def splits(tokens: Iterable[str], parts: Collection[str]) -> dict[str, list[Pair]]:
    """Those of `tokens` that are two sides joined, each side a character or one of `parts`."""
    lengths = {1, *map(len, parts)}
    ascending = sorted(lengths)
    # Only cuts that leave two known lengths are tried, so that one huge token stays cheap.
    cuts: dict[int, list[int]] = {}
    found = {}
    for token in tokens:
        size = len(token)
        if size not in cuts:
            cuts[size] = [cut for cut in ascending if 0 < cut < size and size - cut in lengths]
        pairs = [
            (token[:cut], token[cut:])
            for cut in cuts[size]
            if (cut == 1 or token[:cut] in parts) and (cut == size - 1 or token[cut:] in parts)
        ]
        if pairs:
            found[token] = pairs
    return found


def by_score(scores: Mapping[str, float]) -> RankOf:
    places = dict(zip(sorted(set(scores.values()), reverse=True), count()))
    return lambda left, right: places.get(scores.get(left + right, inf), NO_MERGE)


def by_rank(pairs: Iterable[Pair]) -> RankOf:
    ranks = dict(zip(pairs, count()))
    return lambda left, right: ranks.get((left, right), NO_MERGE)


def last_pair(token: str, rank_of: RankOf) -> Pair | None:
    """The pair that completes `token` when its own text is merged, if merging gets that far."""
    steps: list[MergeStep] = []
    if len(speedups.merge(list(token), rank_of, lambda left, right, _: left + right, steps)) > 1:
        return None
    return (token[: steps[-1].right], token[steps[-1].right :]) if steps else None


def merges_from_scores(
    scores: Mapping[str, float], vocab: Collection[str]
) -> tuple[list[Pair], list[str]]:
    """Ranked pairs that merge as `scores` do, and the ways in which they fall short."""
    made, rank_of = splits(scores, scores), by_score(scores)
    pairs: list[Pair] = []
    ties, orphans = [], []
    runs: dict[str, set[str]] = {}
    for token in made:
        if not token.strip(token[0]) and last_pair(token, rank_of):
            runs.setdefault(token[0], set()).add(token)
    best_first = sorted(made, key=scores.__getitem__, reverse=True)
    for _, group in groupby(best_first, scores.__getitem__):
        tied = list(group)
        if len(tied) > 1:
            tied = [token for token in tied if last_pair(token, rank_of)]
        if len(tied) > 1:
            if set(tied) == runs.get(tied[0][0]):
                # If all runs of a character tie, the leftmost pair is the longest one on offer.
                tied.sort(key=len, reverse=True)
            else:
                ties.append(tied)
        for token in tied:
            for left, right in made[token]:
                if left in vocab and right in vocab:
                    pairs.append((left, right))
                elif last_pair(token, rank_of) == (left, right):
                    orphans.append((token, right if left in vocab else left))
    differences = []
    if ties:
        differences.append(
            f"{sum(map(len, ties)):,} tokens have tied scores, such as {quote(ties[0][0])} and "
            f"{quote(ties[0][1])}: the leftmost of them merges first, which ranks cannot say"
        )
    if orphans:
        token, side = orphans[0]
        differences.append(f"{quote(token)} is merged from {quote(side)}, which has no id")
    return pairs, differences


def ranked_pairs(model: Bpe) -> list[Pair]:
    """The merges in order, with no repeats. One that is listed twice has its later rank."""
    token_of = {id: token for token, id in model.vocab.items()}.__getitem__
    lefts, rights = map(token_of, model.merges.lefts), map(token_of, model.merges.rights)
    return list(dict.fromkeys(reversed(list(zip(lefts, rights, strict=True)))))[::-1]


def scores_from_merges(pairs: Iterable[Pair]) -> dict[str, float]:
    """Minus the rank of the first merge that makes each token."""
    scores: dict[str, float] = {}
    for rank, (left, right) in enumerate(pairs):
        scores.setdefault(left + right, float(-rank))
    return scores


def score_differences(pairs: list[Pair], scores: Mapping[str, float]) -> list[str]:
    """How merging by `scores`, which cover the vocabulary, can depart from `pairs` (no repeats)."""
    ranks: defaultdict[str, list[int]] = defaultdict(list)
    for rank, (left, right) in enumerate(pairs):
        ranks[left + right].append(rank)
    acting, rank_of = [], by_score(scores)
    for token, possible in splits(scores, scores).items():
        listed = ranks.get(token, [])
        if len(listed) == len(possible) == listed[-1] - listed[0] + 1:
            acting.append((listed[0], token))
        elif pair := last_pair(token, rank_of):
            rank = next((rank for rank in listed if pairs[rank] == pair), -1)
            if rank < 0:
                return [
                    f"no merge joins {quote(pair[0])} and {quote(pair[1])}, but merging by score "
                    "joins any two neighbours that spell a token"
                ]
            acting.append((rank, token))
    for (_, earlier), (_, later) in pairwise(sorted(acting)):
        if scores[earlier] <= scores[later]:
            return [
                f"the merges for {quote(later)} are ranked both before and after the one for "
                f"{quote(earlier)}, which one score for each token cannot say"
            ]
    return []
