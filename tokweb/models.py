"""Models turn one word into tokens. The classes are those of `tokenizers`.

```python
tok = Tokenizer(models.BPE({"a": 0, "b": 1, "ab": 2}, [("a", "b")]))
tok.encode("aab").tokens  # ["a", "ab"]
```

A model made without a vocabulary is empty until the tokenizer is trained.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING, Any, Self

from tokweb import spec
from tokweb.errors import SaveError, SettingError
from tokweb.formats import atomic
from tokweb.formats.tokenizer_json import model_writers
from tokweb.handles import checks, reprs, tables
from tokweb.handles.handle import Field, Handle
from tokweb.handles.tables import Path
from tokweb.handles.token import Token
from tokweb.interface import arguments
from tokweb.pipeline.models import base, bpe
from tokweb.speedups import build_model

if TYPE_CHECKING:
    from tokweb.trainers import Trainer

__all__ = ["BPE", "Model", "Unigram", "WordLevel", "WordPiece"]

_STR_ITEMS = 5


class Model(Handle[spec.Model]):
    """The base of every model."""

    _noun = "model"
    _built: tuple[spec.Model, base.Model] | None = None

    def __init__(self, value: spec.Model | None = None) -> None:
        if value is None:
            raise TypeError("make a BPE, a WordPiece, a Unigram or a WordLevel, not their base")
        super().__init__(value)

    @property
    def _model(self) -> base.Model:
        if self._built is None or self._built[0] is not self.spec:
            self._built = self.spec, build_model(self.spec)
        return self._built[1]

    def tokenize(self, sequence: str) -> list[Token]:
        """The tokens of one word, taken as it is: no other stage runs."""
        word = checks.text("sequence", sequence)
        return self._tokens(word) if word else []

    def _tokens(self, word: str) -> list[Token]:
        byte_at = list(accumulate((len(char.encode()) for char in word), initial=0))
        tokens = self._model.tokenize(word)
        return [Token(t.id, t.text, (byte_at[t.start], byte_at[t.end])) for t in tokens]

    def token_to_id(self, token: str) -> int | None:
        """A token's id, or None. The model does not know a tokenizer's added tokens."""
        return self._model.vocab.get(token)

    def id_to_token(self, id: int) -> str | None:
        """The token that has an id, or None."""
        return self._model.tokens_by_id.get(arguments.count("id", id, spec.ID_LIMIT))

    def save(self, folder: Path, prefix: str | None = None) -> list[str]:
        """Write the tables alone, such as vocab.json and merges.txt. Returns the paths."""
        paths = []
        for name, text in tables.as_files(self.spec, self._written()).items():
            paths.append(os.path.join(folder, name if prefix is None else f"{prefix}-{name}"))
            atomic.write_bytes(paths[-1], text.encode())
        return paths

    def get_trainer(self) -> "Trainer":
        """A new trainer for this kind of model, with its default options."""
        from tokweb.trainers import trainer_for

        return trainer_for(self.spec)

    def _written(self) -> dict[str, Any]:
        if self._is_unnamed:
            raise SaveError("this model merges by scores, which only Tokenizer.save can convert")
        return model_writers.write(self.spec, losses=[])

    def _shown(self, limit: int) -> dict[str, Any]:
        """The repr's settings. The tables need only be long enough to show that they go on."""
        raise NotImplementedError

    def _first_tokens(self, limit: int) -> dict[str, int]:
        return dict(sorted(self._model.vocab.items(), key=lambda item: item[1])[: limit + 1])

    def _describe(self, limit: int) -> str:
        if self._is_unnamed:
            return super().__repr__()
        return reprs.call(self._name, self._shown(limit), limit)

    def __repr__(self) -> str:
        return self._describe(reprs.ITEMS_SHOWN)

    def __str__(self) -> str:
        return self._describe(_STR_ITEMS)


def _dropout(name: str, value: float | None) -> float | None:
    if value is None:
        return None
    if not 0 <= value <= 1:
        raise SettingError(f"{name} must be a probability from 0 to 1, not {value!r}")
    return float(value)


class BPE(Model, holds=spec.Bpe):
    """Byte-pair encoding: starts from characters, and applies `merges` in their order.

    A character outside `vocab` becomes its bytes' tokens with `byte_fallback`, or else
    `unk_token`; without either it is dropped. `fuse_unk` makes one token of a run of unknowns.
    `ignore_merges` takes a word that is in `vocab` whole. `cache_capacity` has no effect.
    """

    dropout = Field[float | None](_dropout)
    unk_token = Field[str | None](checks.text_or_none)
    continuing_subword_prefix = Field[str | None](checks.text_or_empty, show=lambda s: s or None)
    end_of_word_suffix = Field[str | None](checks.text_or_empty, show=lambda s: s or None)
    fuse_unk = Field[bool](checks.flag)
    byte_fallback = Field[bool](checks.flag)
    ignore_merges = Field[bool](checks.flag)

    def __init__(
        self,
        vocab: Mapping[str, int] | Path | None = None,
        merges: Iterable[tuple[str, str]] | Path | None = None,
        cache_capacity: int | None = None,
        dropout: float | None = None,
        unk_token: str | None = None,
        continuing_subword_prefix: str | None = None,
        end_of_word_suffix: str | None = None,
        fuse_unk: bool | None = None,
        byte_fallback: bool = False,
        ignore_merges: bool = False,
    ) -> None:
        if (vocab is None) != (merges is None):
            raise SettingError("pass both vocab and merges, or neither")
        if isinstance(vocab, str | os.PathLike):
            vocab = tables.read_vocab_json(vocab)
        if isinstance(merges, str | os.PathLike):
            merges = tables.read_merges_txt(merges)
        ids = tables.vocabulary({} if vocab is None else vocab)
        prefix = checks.text_or_empty("continuing_subword_prefix", continuing_subword_prefix)
        super().__init__(spec.Bpe(ids, tables.linked(ids, merges or (), prefix)))
        self.dropout = dropout
        self.unk_token = unk_token
        self.continuing_subword_prefix = prefix
        self.end_of_word_suffix = end_of_word_suffix
        self.fuse_unk = fuse_unk is not None and fuse_unk
        self.byte_fallback = byte_fallback
        self.ignore_merges = ignore_merges

    @staticmethod
    def read_file(vocab: Path, merges: Path) -> tuple[dict[str, int], list[tuple[str, str]]]:
        """The contents of a vocab.json and a merges.txt."""
        return tables.read_vocab_json(vocab), tables.read_merges_txt(merges)

    @classmethod
    def from_file(cls, vocab: Path, merges: Path, **kwargs: Any) -> Self:
        """A model from a vocab.json and a merges.txt, with any of the other arguments."""
        return cls(*cls.read_file(vocab, merges), **kwargs)

    def _tokens(self, word: str) -> list[Token]:
        """BPE lays its symbols end to end, so a token can end inside a character."""
        model = self._model
        assert isinstance(model, bpe.Bpe)
        if self.ignore_merges and word in model.vocab and not model.dropout:
            return super()._tokens(word)
        symbols, widths = model.symbols(word)
        edges = list(accumulate(widths, initial=0))
        positions = model.draw_merges(symbols) if model.dropout else model.merge(symbols)
        return [
            Token(symbols[at], model.tokens_by_id[symbols[at]], (edges[at], edges[end]))
            for at, end in pairwise([*positions, len(symbols)])
        ]

    def _shown(self, limit: int) -> dict[str, Any]:
        assert isinstance(self.spec, spec.Bpe)
        merges = islice(zip(*model_writers.merge_sides(self.spec), strict=True), limit + 1)
        return {**self._settings(), "vocab": self._first_tokens(limit), "merges": list(merges)}


class WordPiece(Model, holds=spec.WordPiece):
    """Takes the longest token that starts the word, then the longest that continues it, and so on.

    A word that cannot be spelled, or is longer than `max_input_chars_per_word`, is `unk_token`.
    """

    unk_token = Field[str](checks.text)
    continuing_subword_prefix = Field[str](checks.text)
    max_input_chars_per_word = Field[int](arguments.count)

    def __init__(
        self,
        vocab: Mapping[str, int] | Path | None = None,
        unk_token: str = "[UNK]",
        max_input_chars_per_word: int = 100,
        continuing_subword_prefix: str = "##",
    ) -> None:
        if isinstance(vocab, str | os.PathLike):
            vocab = self.read_file(vocab)
        super().__init__(spec.WordPiece(tables.vocabulary({} if vocab is None else vocab)))
        self.unk_token = unk_token
        self.max_input_chars_per_word = max_input_chars_per_word
        self.continuing_subword_prefix = continuing_subword_prefix

    @staticmethod
    def read_file(vocab: Path) -> dict[str, int]:
        """The tokens of a vocab.txt, numbered by their lines."""
        return tables.read_vocab_txt(vocab)

    @classmethod
    def from_file(cls, vocab: Path, **kwargs: Any) -> Self:
        """A model from a vocab.txt, with any of the other arguments."""
        return cls(cls.read_file(vocab), **kwargs)

    def _shown(self, limit: int) -> dict[str, Any]:
        return {**self._settings(), "vocab": self._first_tokens(limit)}


class WordLevel(Model, holds=spec.WordLevel):
    """Looks each word up whole. One that is missing is `unk_token`, by default `<unk>`."""

    unk_token = Field[str](checks.text)

    def __init__(
        self, vocab: Mapping[str, int] | Path | None = None, unk_token: str | None = None
    ) -> None:
        if isinstance(vocab, str | os.PathLike):
            vocab = self.read_file(vocab)
        super().__init__(spec.WordLevel(tables.vocabulary({} if vocab is None else vocab)))
        if unk_token is not None:
            self.unk_token = unk_token

    @staticmethod
    def read_file(vocab: Path) -> dict[str, int]:
        """The contents of a vocab.json."""
        return tables.read_vocab_json(vocab)

    @classmethod
    def from_file(cls, vocab: Path, unk_token: str | None = None) -> Self:
        """A model from a vocab.json."""
        return cls(cls.read_file(vocab), unk_token)

    def _shown(self, limit: int) -> dict[str, Any]:
        return {"vocab": self._first_tokens(limit), **self._settings()}


def _no_sampling(name: str) -> property:
    def refuse(model: Model, value: object) -> None:
        if value is not None:
            raise SettingError(f"tokweb always takes the best spelling of a word: leave {name} out")

    return property(lambda model: None, refuse, doc="Always None, since tokweb does not sample.")


class Unigram(Model, holds=spec.Unigram):
    """Of all ways to spell a word, takes the one whose pieces have the highest sum of scores.

    `vocab` lists `(piece, score)` in the order of the ids. A character that no piece covers
    becomes its bytes' tokens with `byte_fallback`, or else the piece at `unk_id`.
    """

    alpha = _no_sampling("alpha")
    nbest_size = _no_sampling("nbest_size")

    def __init__(
        self,
        vocab: Iterable[tuple[str, float]] | None = None,
        unk_id: int | None = None,
        byte_fallback: bool | None = None,
        alpha: float | None = None,
        nbest_size: int | None = None,
    ) -> None:
        if vocab is None:
            if unk_id is not None:
                raise SettingError("unk_id is a place in vocab, so pass vocab too")
            vocab, unk_id = [("<unk>", 0.0)], 0
        model = spec.Unigram(*tables.scored_pieces(vocab))
        if unk_id is not None and arguments.count("unk_id", unk_id) >= len(model.pieces):
            raise SettingError(f"unk_id is {unk_id}, past the {len(model.pieces)} pieces of vocab")
        fallback = bool(checks.flag_or_none("byte_fallback", byte_fallback))
        super().__init__(replace(model, unk_id=unk_id and int(unk_id), byte_fallback=fallback))
        self.alpha = alpha
        self.nbest_size = nbest_size

    def _shown(self, limit: int) -> dict[str, Any]:
        model = self.spec
        assert isinstance(model, spec.Unigram)
        vocab = list(islice(zip(model.pieces, model.scores, strict=True), limit + 1))
        return {"unk_id": model.unk_id, "vocab": vocab, "byte_fallback": model.byte_fallback}
