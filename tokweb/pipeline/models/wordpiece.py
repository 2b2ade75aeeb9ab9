"""WordPiece: the longest known prefix, again and again."""

from functools import cached_property

from tokweb import spec
from tokweb.pipeline.models.base import Model, Token


class WordPiece(Model):
    def __init__(self, description: spec.WordPiece) -> None:
        self.spec = description
        self.vocab = description.vocab

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self.vocab), default=0)

    @cached_property
    def _continuations(self) -> tuple[dict[str, int], dict[str, int]]:
        """Continuing tokens without their prefix, and the longest for each two first letters."""
        prefix = self.spec.continuing_subword_prefix
        skip = len(prefix)
        ids = {token[skip:]: id for token, id in self.vocab.items() if token.startswith(prefix)}
        return ids, {token[:2]: len(token) for token in sorted(ids, key=len)}

    def ids_of_each(self, words: list[str]) -> list[tuple[int, ...]]:
        vocab, match, unk_token = self.vocab, self._match, self.spec.unk_token
        limit = self.spec.max_input_chars_per_word
        return [
            (vocab[word],)
            if word in vocab and (limit is None or len(word) <= limit)
            else tuple(match(word) or [self.unknown_id(unk_token, word)])
            for word in words
        ]

    def tokenize(self, word: str) -> list[Token]:
        ends: list[int] = []
        if not (ids := self._match(word, ends)):
            unk_token = self.spec.unk_token
            return [Token(self.unknown_id(unk_token, word), unk_token, 0, len(word))]
        prefix = self.spec.continuing_subword_prefix
        return [
            Token(id, (prefix if start else "") + word[start:end], start, end)
            for id, start, end in zip(ids, [0, *ends], ends, strict=False)
        ]

    def without_prefixes(self, tokens: tuple[str, ...]) -> tuple[str, ...]:
        """The text that each of a word's tokens stands for, if the word could be spelled."""
        skip = len(self.spec.continuing_subword_prefix)
        return tokens if len(tokens) < 2 else (tokens[0], *[token[skip:] for token in tokens[1:]])

    def _match(self, word: str, ends: list[int] | None = None) -> list[int] | None:
        """The pieces' ids, or None if the word cannot be spelled. Their ends go into `ends`."""
        size, limit, table = len(word), self.spec.max_input_chars_per_word, self.vocab
        if limit is not None and size > limit:
            return None
        continuations, longest = self._continuations
        ids: list[int] = []
        end, piece = 0, word[: self._longest]
        while piece:
            if piece not in table:
                piece = piece[:-1]
                continue
            ids.append(table[piece])
            end += len(piece)
            if ends is not None:
                ends.append(end)
            if end == size:
                return ids
            table, opening = continuations, word[end : end + 2]
            piece = word[end : end + longest[opening]] if opening in longest else opening[0]
        return None
