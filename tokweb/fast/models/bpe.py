"""Stands in for `Bpe.tokenize`, which ranks every pair again after every merge.

A merge changes only the pairs on either side of it, so the other ranks are kept. Short words keep
them in a list, and long ones in the heap of `merging.py`.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from operator import eq

from tokweb.fast.models.base import FastModel
from tokweb.fast.models.cuts import Cuts
from tokweb.fast.models.merging import merge_with_heap
from tokweb.fast.models.pair_ranks import PairRanks, index_all, index_on_demand
from tokweb.pipeline.models.bpe import Bpe
from tokweb.pipeline.models.merging import NO_MERGE, MergeStep
from tokweb.pipeline.models.scored_bpe import ScoredBpe

# Up to here, scanning the ranks in C beats keeping a heap in Python.
SHORT_WORD = 96
# Up to here, indexing every merge at once costs less than learning the pairs of a long text.
FEW_MERGES = 100_000


class FastBpe(FastModel, Bpe):
    @cached_property
    def _pair_ranks(self) -> PairRanks:
        merges = self.spec.merges
        if len(merges.results) > FEW_MERGES and self.spellings_are_text and self._ids_count_up:
            return index_on_demand(self.vocab, merges)
        return index_all(self.vocab, merges)

    @cached_property
    def _ids_count_up(self) -> bool:
        return all(map(eq, self.vocab.values(), count()))

    @cached_property
    def spellings_are_text(self) -> bool:
        return (self.starts_from_characters and self._ids_count_up) or super().spellings_are_text

    @cached_property
    def cuts(self) -> Cuts | None:
        return self.space_cuts and Cuts(self.space_cuts, self.vocab, self.spec.unk_token)

    def ids_of_each(self, words: list[str]) -> list[tuple[int, ...]]:
        return self._merge_each(self._starting_symbols(words, self.spec.ignore_merges))

    def merged_ids_of_each(self, parts: list[str]) -> list[tuple[int, ...]]:
        """For parts of words, which `ignore_merges` does not look up whole."""
        return self._merge_each(self._starting_symbols(parts, takes_whole_words=False))

    def _merge_each(self, words: Iterable[list[int]]) -> list[tuple[int, ...]]:
        """What `merge` makes of each list of symbols. The lists are changed in place."""
        (rows, absent, find), results = self._pair_ranks, self.spec.merges.results
        merged = []
        for symbols in words:
            size = len(symbols)
            if not 0 < size <= SHORT_WORD:
                merged.append(tuple([symbols[at] for at in self.merge(symbols)]))
                continue
            # `ranks[at]` is for joining `symbols[at]` to the one before it.
            ranks = [NO_MERGE]
            left = symbols[0]
            for right in symbols[1:]:
                ranks.append(rows[left].get(right, absent) or find(left, right))
                left = right
            while (best := min(ranks)) != NO_MERGE:
                at = ranks.index(best)
                del ranks[at], symbols[at]
                size -= 1
                joined = symbols[at - 1] = results[best]
                if at > 1:
                    left = symbols[at - 2]
                    ranks[at - 1] = rows[left].get(joined, absent) or find(left, joined)
                if at < size:
                    right = symbols[at]
                    ranks[at] = rows[joined].get(right, absent) or find(joined, right)
            merged.append(tuple(symbols))
        return merged

    def _starting_symbols(self, words: list[str], takes_whole_words: bool) -> Iterator[list[int]]:
        vocab = self.vocab
        characters = vocab if self.starts_from_characters else {}
        for word in words:
            try:
                if takes_whole_words and word in vocab:
                    yield [vocab[word]]
                else:
                    yield [characters[char] for char in word]
            except KeyError:
                yield self.symbols(word)[0]

    def merge(self, symbols: list[int], steps: list[MergeStep] | None = None) -> list[int]:
        (rows, absent, find), results = self._pair_ranks, self.spec.merges.results
        return merge_with_heap(
            symbols,
            lambda left, right: rows[left].get(right, absent) or find(left, right),
            lambda left, right, rank: results[rank],
            steps,
        )


class FastScoredBpe(FastModel, ScoredBpe):
    merge_loop = staticmethod(merge_with_heap)

    @cached_property
    def cuts(self) -> Cuts | None:
        return self.space_cuts and Cuts(self.space_cuts, self.spec.scores, self.spec.unk_token)
