"""What every model offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from tokweb.errors import EncodeError

BYTE_TOKENS = tuple(f"<0x{byte:02X}>" for byte in range(256))


class ModelToken(NamedTuple):
    """A token, and the characters of its word that it covers."""

    id: int
    text: str
    start: int
    end: int


class Model(ABC):
    """Turns one word into tokens. Tables are built on first use, so that loading stays quick."""

    vocab: Mapping[str, int]
    dropout = 0.0

    @abstractmethod
    def tokenize(self, word: str) -> list[ModelToken]:
        """The tokens of a word that is not empty."""

    def draw(self, word: str) -> list[ModelToken]:
        """Like `tokenize`, but with `dropout` applied, so that each call may give other tokens."""
        return self.tokenize(word)

    def parts(self, word: str) -> list[str]:
        """`word` cut before spaces, where that changes no token."""
        return [word]

    @cached_property
    def spellings_are_text(self) -> bool:
        """Whether a token's spelling shows the text that it covers. Not if two share an id."""
        return len(self.tokens_by_id) >= self.size

    @property
    def size(self) -> int:
        """The number of entries, which is the first id that added tokens are given."""
        return len(self.vocab)

    @cached_property
    def tokens_by_id(self) -> Mapping[int, str]:
        return dict(zip(self.vocab.values(), self.vocab, strict=True))

    def unknown_id(self, unk_token: str, text: str) -> int:
        """The id that stands for `text`, which the vocabulary cannot spell."""
        if unk_token not in self.vocab:
            raise EncodeError(
                f"{text[:40]!r} needs the unknown token, but {unk_token!r} is not in the vocabulary"
            )
        return self.vocab[unk_token]

    def byte_ids(self, text: str) -> list[int] | None:
        """The `<0xNN>` ids that spell `text`, or None if the vocabulary lacks one of them."""
        vocab = self.vocab
        try:
            return [vocab[BYTE_TOKENS[byte]] for byte in text.encode()]
        except KeyError:
            return None
