"""Byte-pair encoding with a ranked list of merges."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, count, pairwise, repeat

from tokweb import spec
from tokweb.models.base import Model, Token
from tokweb.models.merging import NO_MERGE, MergeStep, merge, space_cutter
from tokweb.unicode.graphemes import graphemes

# Up to here, scanning the ranks in C beats keeping a heap in Python.
SHORT_WORD = 96
# Ends a word, and by index -1 also precedes it. It merges with nothing, which spares two tests.
_EDGE = -1


class Bpe(Model):
    def __init__(self, description: spec.Bpe) -> None:
        self.spec = description
        self.vocab = description.vocab
        self._starts_from_characters = not (
            description.continuing_subword_prefix
            or description.end_of_word_suffix
            or description.start_from_graphemes
        )

    @cached_property
    def _ranks(self) -> list[dict[int, int]] | dict[int, dict[int, int]]:
        """`_ranks[left][right]`: two int look-ups cost less than building one tuple key."""
        merges, size = self.spec.merges, max(self.vocab.values(), default=0) + 1
        no_merges: dict[int, int] = {}
        ranks: list[dict[int, int]] | dict[int, dict[int, int]]
        if size <= 2 * len(self.vocab):
            ranks = [no_merges] * (size + 1)
        else:
            ranks = dict.fromkeys([*self.vocab.values(), _EDGE], no_merges)
        for left in set(merges.lefts):
            ranks[left] = {}
        for left, right, rank in zip(merges.lefts, merges.rights, count()):
            ranks[left][right] = rank
        return ranks

    @cached_property
    def merges_spell_text(self) -> bool:
        """Whether a merged token is spelled as the text it covers, so spellings prove things."""
        # Merges join ids, so two spellings that share one could stand in for each other.
        return self._starts_from_characters and len(set(self.vocab.values())) == len(self.vocab)

    @cached_property
    def _cut(self) -> Callable[[str], list[str]] | None:
        if self.spec.ignore_merges or not self.merges_spell_text:
            return None
        return space_cutter(self.vocab, self.spec.unk_token, self.spec.byte_fallback)

    def parts(self, word: str) -> list[str]:
        return self._cut(word) if self._cut else [word]

    def ids(self, word: str) -> Sequence[int]:
        if self.spec.ignore_merges and word in self.vocab:
            return (self.vocab[word],)
        return self.merged(word)

    def merged(self, word: str) -> list[int]:
        """The ids that merging gives, even where `ignore_merges` would take the word whole."""
        vocab = self.vocab
        try:
            symbols = [vocab[char] for char in word] if self._starts_from_characters else None
        except KeyError:
            symbols = None
        if symbols is None:
            symbols, _ = self._symbols(word)
        if not 0 < len(symbols) <= SHORT_WORD:
            return [symbols[at] for at in self._merge(symbols)]
        # The same merges as `_merge`, found by scanning: `index` gives the leftmost of the best.
        table, results = self._ranks, self.spec.merges.results
        symbols.append(_EDGE)
        ranks = [table[left].get(right, NO_MERGE) for left, right in pairwise(symbols)]
        while (best := min(ranks)) != NO_MERGE:
            at = ranks.index(best)
            del ranks[at], symbols[at]
            joined = symbols[at] = results[best]
            ranks[at - 1] = table[symbols[at - 1]].get(joined, NO_MERGE)
            ranks[at] = table[joined].get(symbols[at + 1], NO_MERGE)
        symbols.pop()
        return symbols

    def tokenize(self, word: str) -> list[Token]:
        if self.spec.ignore_merges and word in self.vocab:
            return [Token(self.vocab[word], word, 0, len(word))]
        symbols, widths = self._symbols(word)
        return self._place(word, symbols, widths, self._merge(symbols))

    def trace(self, word: str) -> tuple[list[Token], list[MergeStep]]:
        """The symbols that `word` starts as, and the merges that lead from them to its ids."""
        if self.spec.ignore_merges and word in self.vocab:
            return self.tokenize(word), []
        symbols, widths = self._symbols(word)
        start = self._place(word, symbols, widths, list(range(len(symbols))))
        steps: list[MergeStep] = []
        self._merge(symbols, steps)
        return start, steps

    def _symbols(self, word: str) -> tuple[list[int], list[int]]:
        """The ids that merging starts from, and the width of each in bytes."""
        options, vocab = self.spec, self.vocab
        units = graphemes(word) if options.start_from_graphemes else list(word)
        spellings = units
        if not self._starts_from_characters:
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
        ranks, results = self._ranks, self.spec.merges.results
        return merge(
            symbols,
            lambda left, right: ranks[left].get(right, NO_MERGE),
            lambda left, right, rank: results[rank],
            steps,
        )
