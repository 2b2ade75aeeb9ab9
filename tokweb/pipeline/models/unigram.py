"""Unigram: the split whose scores sum highest."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, count, pairwise
from math import inf

from tokweb import spec
from tokweb.errors import EncodeError
from tokweb.pipeline.models.base import BYTE_TOKENS, Model, Token
from tokweb.pipeline.models.unigram_search import Search, search_for

UNKNOWN_PENALTY = 10.0
LARGEST_SINGLE_SUM = 100_000.0


def _single(number: float) -> float:
    return array("f", (number,))[0]


class _ByPosition(Mapping[int, str]):
    """A view of the pieces by id. As a dict, a large vocabulary would take ten megabytes more."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self._pieces = pieces

    def __getitem__(self, id: int) -> str:
        if 0 <= id < len(self._pieces):
            return self._pieces[id]
        raise KeyError(id)

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self._pieces)))

    def __len__(self) -> int:
        return len(self._pieces)


class Unigram(Model):
    def __init__(self, description: spec.Unigram) -> None:
        self.spec = description
        self.vocab = dict(zip(description.pieces, count()))

    @property
    def size(self) -> int:
        return len(self.spec.pieces)

    @cached_property
    def tokens_by_id(self) -> Mapping[int, str]:
        return _ByPosition(self.spec.pieces)

    @cached_property
    def unknown_score(self) -> float:
        if self.spec.unk_score is not None:
            return self.spec.unk_score
        return min(self.spec.scores, default=inf) - UNKNOWN_PENALTY

    @cached_property
    def _matchable(self) -> Mapping[str, int]:
        unmatched = self.spec.unmatched_ids
        if not unmatched:
            return self.vocab
        return {piece: id for id, piece in enumerate(self.spec.pieces) if id not in unmatched}

    @cached_property
    def _longest(self) -> dict[str, int]:
        """The longest piece for each first two characters: a trie takes too long to build."""
        longest: dict[str, int] = {}
        for piece in self._matchable:
            if (opening := piece[:2]) not in longest or len(piece) > longest[opening]:
                longest[opening] = len(piece)
        return longest

    @cached_property
    def _reach(self) -> int:
        return max(self._longest.values(), default=0) + 1

    @cached_property
    def _search(self) -> Search | None:
        if self.spec.single_precision:
            return None
        return search_for(self._matchable, self.spec.scores, self.unknown_score)

    def ids_of_each(self, words: list[str]) -> list[tuple[int, ...]]:
        pieces, unk_id = self._matchable, self.spec.unk_id
        # Without `unk_id`, an unknown character can be an error though it is off the best path.
        if not self._search or (unk_id is None and not pieces.keys() >= set("".join(words))):
            return super().ids_of_each(words)
        found = {}
        for word, path in self._search.paths(words):
            try:
                ids = tuple([pieces[piece] for piece in path])
            except KeyError:
                ids = ()
            if not ids or unk_id in ids:
                edges = list(accumulate(map(len, path), initial=0))
                steps = [pieces[p] if p in pieces else self._unknown(p) for p in path]
                ids = tuple([token.id for token in self._tokens(word, edges, steps)])
            found[word] = ids
        return [found[word] for word in words]

    def tokenize(self, word: str) -> list[Token]:
        return self._tokens(word, *self._best_path(word))

    def best_path(self, word: str) -> list[tuple[Token, float]]:
        """Each step of the winning path with its score, before unknowns are fused."""
        edges, ids = self._best_path(word)
        path = []
        for id, (start, end) in zip(ids, pairwise(edges), strict=True):
            text = word[start:end]
            score = self.spec.scores[id] if text in self._matchable else self.unknown_score
            path.append((Token(id, text, start, end), score))
        return path

    def _best_path(self, word: str) -> tuple[list[int], list[int]]:
        """Viterbi search. Returns the edges between the pieces, and the pieces' ids."""
        size, rounds = len(word), self.spec.single_precision
        find, longest, scores = self._matchable.get, self._longest.get, self.spec.scores
        best = [0.0] * (size + 1)
        starts = [-1] * (size + 1)
        last_ids = [0] * (size + 1)
        for start, char in enumerate(word):
            if rounds and abs(best[start]) > LARGEST_SINGLE_SUM:
                self._restart_sums(best, start)
            so_far = best[start]
            end = start + 1
            id = find(char)
            total = so_far + (self.unknown_score if id is None else scores[id])
            if rounds:
                total = _single(total)
            # Only a strictly better path replaces an earlier one, so the longest piece wins ties.
            if starts[end] < 0 or total > best[end]:
                best[end] = total
                starts[end] = start
                last_ids[end] = self._unknown(char) if id is None else id
            stop = start + longest(word[start : start + 2], 0)
            if stop > size:
                stop = size
            while end < stop:
                end += 1
                id = find(word[start:end])
                if id is not None:
                    total = _single(so_far + scores[id]) if rounds else so_far + scores[id]
                    if starts[end] < 0 or total > best[end]:
                        best[end] = total
                        starts[end] = start
                        last_ids[end] = id
        edges, ids = [size], []
        while size:
            ids.append(last_ids[size])
            size = starts[size]
            edges.append(size)
        return edges[::-1], ids[::-1]

    def _restart_sums(self, best: list[float], start: int) -> None:
        """Count from zero again before 32-bit sums lose the difference between scores."""
        offset, stop = best[start], start + self._reach
        best[start:stop] = [_single(total - offset) for total in best[start:stop]]

    def _unknown(self, char: str) -> int:
        if self.spec.unk_id is None:
            raise EncodeError(f"{char!r} is not in the vocabulary, and the model has no unk_id")
        return self.spec.unk_id

    def _tokens(self, word: str, edges: list[int], ids: list[int]) -> list[Token]:
        unk_id = self.spec.unk_id
        tokens = []
        start = 0
        for id, next_id, end in zip(ids, [*ids[1:], -1], edges[1:], strict=True):
            if id == unk_id == next_id:
                continue
            text = word[start:end]
            if id != unk_id or text in self._matchable:
                tokens.append(Token(self._matchable[text], text, start, end))
            elif self.spec.byte_fallback and self.byte_ids(text):
                names = [BYTE_TOKENS[byte] for byte in text.encode()]
                tokens += [Token(self.vocab[name], name, start, end) for name in names]
            else:
                tokens.append(Token(id, text, start, end))
            start = end
        return tokens
