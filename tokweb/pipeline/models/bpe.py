"""Byte-pair encoding: start from single characters, and apply the learned merges in order.

With the merges `l o`, `lo w` and `e r`, "lower" goes `l o w e r`, `lo w e r`, `low e r`, `low er`.
The loop itself is in `merging.py`.
"""

from functools import cached_property
from itertools import accumulate, count, pairwise, repeat

from tokweb import spec
from tokweb.pipeline.models.base import Model, ModelToken
from tokweb.pipeline.models.merging import NO_MERGE, MergeStep, merge
from tokweb.pipeline.models.space_cuts import SpaceCuts, find_space_cuts
from tokweb.unicode.graphemes import graphemes


class Bpe(Model):
    def __init__(self, description: spec.Bpe) -> None:
        self.spec = description
        self.vocab = description.vocab
        self.dropout = description.dropout or 0.0
        self.starts_from_characters = not (
            description.continuing_subword_prefix
            or description.end_of_word_suffix
            or description.start_from_graphemes
        )

    def tokenize(self, word: str) -> list[ModelToken]:
        if self.spec.ignore_merges and word in self.vocab:
            return [ModelToken(self.vocab[word], word, 0, len(word))]
        symbols, widths = self.symbols(word)
        return self._place(word, symbols, widths, self.merge(symbols))

    def draw(self, word: str) -> list[ModelToken]:
        if not self.dropout:
            return self.tokenize(word)
        # As in the reference, `ignore_merges` has no effect here.
        symbols, widths = self.symbols(word)
        return self._place(word, symbols, widths, self.draw_merges(symbols))

    def draw_merges(self, symbols: list[int]) -> list[int]:
        from tokweb.pipeline.models.dropout import merge_with_dropout  # Few models need `random`.

        return merge_with_dropout(symbols, self._ranks, self.spec.merges.results, self.dropout)

    def merge(self, symbols: list[int], steps: list[MergeStep] | None = None) -> list[int]:
        ranks, results = self._ranks, self.spec.merges.results
        return merge(
            symbols,
            lambda left, right: ranks.get((left, right), NO_MERGE),
            lambda left, right, rank: results[rank],
            steps,
        )

    @cached_property
    def _ranks(self) -> dict[tuple[int, int], int]:
        """A merge's rank is its place in the list. One that is listed twice takes the later."""
        merges = self.spec.merges
        return dict(zip(zip(merges.lefts, merges.rights, strict=True), count()))

    @cached_property
    def spellings_are_text(self) -> bool:
        # Merges join ids, so two spellings that share one could stand in for each other.
        return self.starts_from_characters and len(set(self.vocab.values())) == len(self.vocab)

    @cached_property
    def space_cuts(self) -> SpaceCuts | None:
        options = self.spec
        if options.ignore_merges or not self.spellings_are_text:
            return None
        return find_space_cuts(self.vocab, self.vocab, options.unk_token, options.byte_fallback)

    def parts(self, word: str) -> list[str]:
        return self.space_cuts.parts(word) if self.space_cuts else [word]

    def trace(self, word: str) -> tuple[list[ModelToken], list[MergeStep]]:
        """The symbols that `word` starts as, and the merges that lead from them to its ids."""
        if self.spec.ignore_merges and word in self.vocab:
            return self.tokenize(word), []
        symbols, widths = self.symbols(word)
        start = self._place(word, symbols, widths, list(range(len(symbols))))
        steps: list[MergeStep] = []
        self.merge(symbols, steps)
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
    ) -> list[ModelToken]:
        """Lay tokens end to end by their bytes, so those after a dropped character slide left."""
        char_at = [at for at, char in enumerate(word) for _ in char.encode()]
        edges = list(accumulate(widths, initial=0))
        # Byte fallback spells the prefix and suffix too, which can reach past the word's end.
        char_at += repeat(len(word) - 1, edges[-1] - len(char_at))
        names = self.tokens_by_id
        return [
            ModelToken(
                symbols[at], names[symbols[at]], char_at[edges[at]], char_at[edges[end] - 1] + 1
            )
            for at, end in pairwise([*positions, len(symbols)])
        ]
