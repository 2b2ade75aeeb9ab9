"""Byte-pair encoding with a ranked list of merges."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, count, pairwise, repeat
from operator import eq

from tokweb import spec
from tokweb.pipeline.models.base import Model, Token
from tokweb.pipeline.models.cuts import Cuts, find_cuts
from tokweb.pipeline.models.merging import NO_MERGE, MergeStep, merge
from tokweb.pipeline.models.pair_ranks import PairRanks, index_all, index_on_demand
from tokweb.unicode.graphemes import graphemes

# Up to here, scanning the ranks in C beats keeping a heap in Python.
SHORT_WORD = 96
# Up to here, indexing every merge at once costs less than learning the pairs of a long text.
FEW_MERGES = 100_000


class Bpe(Model):
    def __init__(self, description: spec.Bpe) -> None:
        self.spec = description
        self.vocab = description.vocab
        self.starts_from_characters = not (
            description.continuing_subword_prefix
            or description.end_of_word_suffix
            or description.start_from_graphemes
        )

    @cached_property
    def _ranks(self) -> PairRanks:
        merges = self.spec.merges
        if len(merges.results) > FEW_MERGES and self.merges_spell_text and self._ids_count_up:
            return index_on_demand(self.vocab, merges)
        return index_all(self.vocab, merges)

    @cached_property
    def _ids_count_up(self) -> bool:
        return all(map(eq, self.vocab.values(), count()))

    @cached_property
    def merges_spell_text(self) -> bool:
        """Whether a merged token is spelled as the text it covers, so spellings prove things."""
        # Merges join ids, so two spellings that share one could stand in for each other.
        return self.starts_from_characters and (
            self._ids_count_up or len(set(self.vocab.values())) == len(self.vocab)
        )

    @cached_property
    def cuts(self) -> Cuts | None:
        if self.spec.ignore_merges or not self.merges_spell_text:
            return None
        return find_cuts(self.vocab, self.vocab, self.spec.unk_token, self.spec.byte_fallback)

    def ids_of_each(self, words: list[str]) -> list[tuple[int, ...]]:
        return self.merge_each(self._starting_symbols(words))

    def merge_each(self, words: Iterable[list[int]]) -> list[tuple[int, ...]]:
        """The merges of `_merge`, found by scanning. Uses up the lists of symbols."""
        (rows, absent, find), results = self._ranks, self.spec.merges.results
        merged = []
        for symbols in words:
            size = len(symbols)
            if not 0 < size <= SHORT_WORD:
                merged.append(tuple([symbols[at] for at in self._merge(symbols)]))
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

    def _starting_symbols(self, words: list[str]) -> Iterator[list[int]]:
        vocab, takes_whole_words = self.vocab, self.spec.ignore_merges
        characters = vocab if self.starts_from_characters else {}
        for word in words:
            try:
                if takes_whole_words and word in vocab:
                    yield [vocab[word]]
                else:
                    yield [characters[char] for char in word]
            except KeyError:
                yield self.symbols(word)[0]

    def tokenize(self, word: str) -> list[Token]:
        if self.spec.ignore_merges and word in self.vocab:
            return [Token(self.vocab[word], word, 0, len(word))]
        symbols, widths = self.symbols(word)
        return self._place(word, symbols, widths, self._merge(symbols))

    def trace(self, word: str) -> tuple[list[Token], list[MergeStep]]:
        """The symbols that `word` starts as, and the merges that lead from them to its ids."""
        if self.spec.ignore_merges and word in self.vocab:
            return self.tokenize(word), []
        symbols, widths = self.symbols(word)
        start = self._place(word, symbols, widths, list(range(len(symbols))))
        steps: list[MergeStep] = []
        self._merge(symbols, steps)
        return start, steps

    def symbols(self, word: str) -> tuple[list[int], list[int]]:
        """The ids that merging starts from, and the width of each in bytes."""
        options, vocab = self.spec, self.vocab
        units = graphemes(word) if options.start_from_graphemes else list(word)
        spellings = units
        if not self.starts_from_characters:
            spellings = [units[0], *(options.continuing_subword_prefix + u for u in units[1:])]
            spellings[-1] += options.end_of_word_suffix
        symbols: list[int] = []
        widths: list[int] = []
        unknown_id = unknown_width = 0
        for unit, spelling in zip(units, spellings, strict=True):
            known = spelling in vocab
            # As in the reference, byte tokens overtake an unknown token that is still open.
            if not known and options.byte_fallback and (byte_ids := self.byte_ids(spelling)):
                symbols += byte_ids
                widths += repeat(1, len(byte_ids))
                continue
            if unknown_width and (known or not options.fuse_unk):
                symbols.append(unknown_id)
                widths.append(unknown_width)
                unknown_width = 0
            if known:
                symbols.append(vocab[spelling])
                widths.append(len(unit.encode()))
            elif options.unk_token is not None:
                unknown_id = self.unknown_id(options.unk_token, unit)
                unknown_width += len(unit.encode())
        if unknown_width:
            symbols.append(unknown_id)
            widths.append(unknown_width)
        return symbols, widths

    def _place(
        self, word: str, symbols: list[int], widths: list[int], positions: list[int]
    ) -> list[Token]:
        """Lay tokens end to end by their bytes, so those after a dropped character slide left."""
        char_at = [at for at, char in enumerate(word) for _ in char.encode()]
        edges = list(accumulate(widths, initial=0))
        # Byte fallback spells the prefix and suffix too, which can reach past the word's end.
        char_at += repeat(len(word) - 1, edges[-1] - len(char_at))
        names = self.tokens_by_id
        return [
            Token(symbols[at], names[symbols[at]], char_at[edges[at]], char_at[edges[end] - 1] + 1)
            for at, end in pairwise([*positions, len(symbols)])
        ]

    def _merge(self, symbols: list[int], steps: list[MergeStep] | None = None) -> list[int]:
        (rows, absent, find), results = self._ranks, self.spec.merges.results
        return merge(
            symbols,
            lambda left, right: rows[left].get(right, absent) or find(left, right),
            lambda left, right, rank: results[rank],
            steps,
        )
