"""Byte-pair encoding that needs no merge list: SentencePiece's and tiktoken's.

Any two neighbours may join if together they spell a token, and the best-scored token goes first.
"""

from functools import cached_property
from itertools import count, pairwise

from tokweb import spec
from tokweb.pipeline.models.base import Model, ModelToken
from tokweb.pipeline.models.merging import NO_MERGE, MergeStep, merge
from tokweb.pipeline.models.space_cuts import SpaceCuts, find_space_cuts


class ScoredBpe(Model):
    merge_loop = staticmethod(merge)

    def __init__(self, description: spec.ScoredBpe) -> None:
        self.spec = description
        self.vocab = description.vocab

    @cached_property
    def _ranks(self) -> dict[str, int]:
        """Equal scores share a rank, which leaves the tie to the leftmost pair."""
        scores = self.spec.scores
        rank_of = dict(zip(sorted(set(scores.values()), reverse=True), count()))
        return dict(zip(scores, map(rank_of.__getitem__, scores.values()), strict=True))

    def tokenize(self, word: str) -> list[ModelToken]:
        if self.spec.ignore_merges and word in self.spec.scores:
            return [ModelToken(self.vocab[word], word, 0, len(word))]
        tokens: list[ModelToken] = []
        for start, end in pairwise([*self._merge(word), len(word)]):
            text = word[start:end]
            if text in self.spec.scores:
                tokens.append(ModelToken(self.vocab[text], text, start, end))
            else:
                self._append_unknown(tokens, text, start)
        return tokens

    @cached_property
    def space_cuts(self) -> SpaceCuts | None:
        options = self.spec
        if options.ignore_merges:
            return None
        return find_space_cuts(self.vocab, options.scores, options.unk_token, options.byte_fallback)

    def parts(self, word: str) -> list[str]:
        return self.space_cuts.parts(word) if self.space_cuts else [word]

    def trace(self, word: str) -> tuple[list[ModelToken], list[MergeStep]]:
        """The characters that `word` starts as (id -1 where one is no token), and the merges."""
        if self.spec.ignore_merges and word in self.spec.scores:
            return self.tokenize(word), []
        steps: list[MergeStep] = []
        self._merge(word, steps)
        ids = [self.vocab[char] if char in self.spec.scores else -1 for char in word]
        return [ModelToken(ids[at], char, at, at + 1) for at, char in enumerate(word)], steps

    def _merge(self, word: str, steps: list[MergeStep] | None = None) -> list[int]:
        rank = self._ranks.get
        return self.merge_loop(
            list(word),
            lambda left, right: rank(left + right, NO_MERGE),
            lambda left, right, _: left + right,
            steps,
        )

    def _append_unknown(self, tokens: list[ModelToken], char: str, at: int) -> None:
        options = self.spec
        if options.byte_fallback and (byte_ids := self.byte_ids(char)):
            tokens += [ModelToken(id, self.tokens_by_id[id], at, at + 1) for id in byte_ids]
        elif options.unk_token is not None:
            id = self.unknown_id(options.unk_token, char)
            fuses = options.fuse_unk and tokens and tokens[-1].id == id
            start = tokens.pop().start if fuses else at
            tokens.append(ModelToken(id, options.unk_token, start, at + 1))
