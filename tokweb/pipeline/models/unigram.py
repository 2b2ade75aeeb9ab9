"""Unigram: of all the ways to cut a word into pieces, take the one whose scores sum highest.

A piece's score is its log probability. The Viterbi search finds the best way without listing
them all: the best path to a position is the best path to an earlier one, plus one piece.
"""

from array import array
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise, repeat
from math import inf

from tokweb import spec
from tokweb.errors import EncodeError
from tokweb.pipeline.models.base import BYTE_TOKENS, Model, ModelToken

UNKNOWN_PENALTY = 10.0
LARGEST_SINGLE_SUM = 100_000.0


class Unigram(Model):
    def __init__(self, description: spec.Unigram) -> None:
        self.spec = description
        self.vocab = dict(zip(description.pieces, range(self.size), strict=False))

    def tokenize(self, word: str) -> list[ModelToken]:
        return self.tokens_along(word, self.search(word))

    def search(self, word: str) -> list[int]:
        """The positions at which the best path cuts `word`, its two ends included."""
        pieces, scores, size = self.matchable, self.spec.scores, len(word)
        rounds = self.spec.single_precision
        # For each position: the best score of the text before it, and where its last piece starts.
        best = [0.0] * (size + 1)
        starts = [-1] * (size + 1)
        for start, reach in zip(range(size), self.reaches(word), strict=False):
            if rounds and abs(best[start]) > LARGEST_SINGLE_SUM:
                self._restart_sums(best, start)
            for end in range(start + 1, min(start + reach, size) + 1):
                if (piece := word[start:end]) in pieces:
                    total = best[start] + scores[pieces[piece]]
                elif end == start + 1:
                    total = best[start] + self.unknown_score
                else:
                    continue
                if rounds:
                    total = _single(total)
                # Only a strictly better path replaces an earlier one, so a longer piece wins a tie.
                if starts[end] < 0 or total > best[end]:
                    if piece not in pieces:
                        self._require_unk_id(piece)
                    best[end], starts[end] = total, start
        edges = [size]
        while edges[-1]:
            edges.append(starts[edges[-1]])
        return edges[::-1]

    def tokens_along(self, word: str, edges: list[int]) -> list[ModelToken]:
        """The tokens of a path. Unknown neighbours become one token, or are spelled as bytes."""
        unk_id = self.spec.unk_id
        ids = [self._id_of(word[start:end]) for start, end in pairwise(edges)]
        tokens = []
        start = 0
        for id, next_id, end in zip(ids, [*ids[1:], -1], edges[1:], strict=True):
            if id == unk_id == next_id:
                continue
            text = word[start:end]
            if id != unk_id or text in self.matchable:
                id = self.matchable[text]
                id = id if id < self.size else self._require_unk_id(text)
                tokens.append(ModelToken(id, text, start, end))
            elif self.spec.byte_fallback and self.byte_ids(text):
                names = [BYTE_TOKENS[byte] for byte in text.encode()]
                tokens += [ModelToken(self.vocab[name], name, start, end) for name in names]
            else:
                id = self.vocab.get(text, id) if self.spec.names_unknowns else id
                tokens.append(ModelToken(id, text, start, end))
            start = end
        return tokens

    def best_path(self, word: str) -> list[tuple[ModelToken, float]]:
        """Each step of the winning path with its score, before unknowns are fused."""
        path = []
        for start, end in pairwise(self.search(word)):
            id = self._id_of(text := word[start:end])
            score = self.spec.scores[id] if text in self.matchable else self.unknown_score
            path.append((ModelToken(id, text, start, end), score))
        return path

    def reaches(self, word: str) -> Iterable[int]:
        """For each position of `word`, a length that no piece starting there exceeds."""
        return repeat(self._longest_piece)

    @property
    def size(self) -> int:
        return len(self.spec.pieces) - self.spec.pieces_without_id

    @cached_property
    def tokens_by_id(self) -> Mapping[int, str]:
        return dict(enumerate(self.spec.pieces[: self.size]))

    @cached_property
    def unknown_score(self) -> float:
        if self.spec.unk_score is not None:
            return self.spec.unk_score
        return min(self.spec.scores, default=inf) - UNKNOWN_PENALTY

    @cached_property
    def matchable(self) -> Mapping[str, int]:
        """The pieces that text can spell."""
        unmatched = self.spec.unmatched_ids
        if not (unmatched or self.spec.pieces_without_id):
            return self.vocab
        return {piece: id for id, piece in enumerate(self.spec.pieces) if id not in unmatched}

    @cached_property
    def _longest_piece(self) -> int:
        return max([1, *map(len, self.matchable)])

    def _restart_sums(self, best: list[float], start: int) -> None:
        """Count from zero again before 32-bit sums lose the difference between scores."""
        offset, stop = best[start], start + self._longest_piece + 1
        best[start:stop] = [_single(total - offset) for total in best[start:stop]]

    def _id_of(self, piece: str) -> int:
        id = self.matchable.get(piece)
        return self._require_unk_id(piece) if id is None else id

    def _require_unk_id(self, char: str) -> int:
        if self.spec.unk_id is None:
            raise EncodeError(f"{char!r} is not in the vocabulary, and the model has no unk_id")
        return self.spec.unk_id


def _single(number: float) -> float:
    """`number`, rounded to a 32-bit float."""
    return array("f", (number,))[0]
