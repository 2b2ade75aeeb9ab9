"""What calling an `AutoTokenizer` returns."""

from collections import UserDict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from tokweb.encoding import Encoding
from tokweb.errors import SettingError
from tokweb.runtime.extras import require
from tokweb.spec import Side


class CharSpan(NamedTuple):
    """Characters of a text, from `start` and up to `end`."""

    start: int
    end: int


class TokenSpan(NamedTuple):
    """Tokens of a row, from `start` and up to `end`."""

    start: int
    end: int


class RowPadding(NamedTuple):
    """The arguments of `Encoding.pad`."""

    length: int
    direction: Side
    pad_id: int
    pad_type_id: int
    pad_token: str


class BatchEncoding(UserDict[str, Any]):
    """The model's inputs by name, which also knows where each token came from.

    A method that maps a position takes that position alone for the first row, or the row's index
    and then the position: `char_to_token(5)` is `char_to_token(0, 5)`.
    """

    def __init__(
        self,
        data: Mapping[str, Any] | None = None,
        encodings: Sequence[Encoding] | None = None,
        padding: RowPadding | None = None,
    ) -> None:
        self.data = dict(data or {})
        self._encodings = encodings
        # Most callers read only the columns, so the encodings are padded when first asked for.
        self._pending_padding = padding

    def __getitem__(self, key: Any) -> Any:
        """A column by its name, or the `Encoding` of a row by its index."""
        if isinstance(key, str):
            return self.data[key]
        if self._encodings is None and isinstance(key, slice):
            return {name: column[key] for name, column in self.data.items()}
        return self._rows()[key]

    def __getattr__(self, name: str) -> Any:
        # `data` is missing while pickle or copy rebuilds an instance.
        if name in self.__dict__.get("data", ()):
            return self.data[name]
        raise AttributeError(f"this BatchEncoding has no {name!r}")

    @property
    def encodings(self) -> list[Encoding] | None:
        """An `Encoding` for each row, if the tokenizer makes them."""
        return None if self._encodings is None else list(self._rows())

    @property
    def is_fast(self) -> bool:
        """Whether `tokens`, `word_ids` and the methods that map positions are available."""
        return self._encodings is not None

    @property
    def n_sequences(self) -> int | None:
        """1 for single texts and 2 for pairs."""
        return self._encodings[0].n_sequences if self._encodings else None

    def tokens(self, batch_index: int = 0) -> list[str]:
        """The tokens of a row."""
        return self._rows()[batch_index].tokens

    def word_ids(self, batch_index: int = 0) -> list[int | None]:
        """For each token the index of its word, or None if it is not from the text."""
        return self._rows()[batch_index].word_ids

    def sequence_ids(self, batch_index: int = 0) -> list[int | None]:
        """For each token 0 or 1 for the text that it is from, or None."""
        return self._rows()[batch_index].sequence_ids

    def token_to_sequence(
        self, batch_or_token_index: int, token_index: int | None = None
    ) -> int | None:
        """0 or 1 for the text of a pair that a token is from."""
        row, token = self._token(batch_or_token_index, token_index)
        return row.token_to_sequence(token)

    def token_to_word(
        self, batch_or_token_index: int, token_index: int | None = None
    ) -> int | None:
        """The index of the word that a token is from."""
        row, token = self._token(batch_or_token_index, token_index)
        return row.token_to_word(token)

    def token_to_chars(
        self, batch_or_token_index: int, token_index: int | None = None
    ) -> CharSpan | None:
        """The characters that a token is from."""
        row, token = self._token(batch_or_token_index, token_index)
        span = row.token_to_chars(token)
        return span and CharSpan(*span)

    def word_to_tokens(
        self, batch_or_word_index: int, word_index: int | None = None, sequence_index: int = 0
    ) -> TokenSpan | None:
        """The tokens of a word."""
        row, word = self._place(batch_or_word_index, word_index)
        span = row.word_to_tokens(word, sequence_index)
        return span and TokenSpan(*span)

    def word_to_chars(
        self, batch_or_word_index: int, word_index: int | None = None, sequence_index: int = 0
    ) -> CharSpan | None:
        """The characters of a word."""
        row, word = self._place(batch_or_word_index, word_index)
        span = row.word_to_chars(word, sequence_index)
        return span and CharSpan(*span)

    def char_to_token(
        self, batch_or_char_index: int, char_index: int | None = None, sequence_index: int = 0
    ) -> int | None:
        """The index of the token that holds a character."""
        row, char = self._place(batch_or_char_index, char_index)
        return row.char_to_token(char, sequence_index)

    def char_to_word(
        self, batch_or_char_index: int, char_index: int | None = None, sequence_index: int = 0
    ) -> int | None:
        """The index of the word that holds a character."""
        row, char = self._place(batch_or_char_index, char_index)
        return row.char_to_word(char, sequence_index)

    def convert_to_tensors(
        self, tensor_type: str | None = None, prepend_batch_axis: bool = False
    ) -> Self:
        """Turn each column into a NumPy array (`np`) or a PyTorch tensor (`pt`), in place."""
        if tensor_type is None:
            return self
        if tensor_type not in _CONVERTERS:
            raise SettingError(f"return_tensors must be 'np' or 'pt', not {tensor_type!r}")
        for name, column in self.data.items():
            try:
                self.data[name] = _CONVERTERS[tensor_type](
                    [column] if prepend_batch_axis else column
                )
            except ValueError as error:
                raise SettingError(
                    f"the rows of {name} do not make one tensor ({error}): to give them one "
                    "length, pass padding=True, and truncation=True if they have a limit"
                ) from None
        return self

    def to(self, device: Any, *, non_blocking: bool = False) -> Self:
        """Move the PyTorch tensors to `device`."""
        for name, column in self.data.items():
            if hasattr(column, "to"):
                self.data[name] = column.to(device=device, non_blocking=non_blocking)
        return self

    def _rows(self) -> Sequence[Encoding]:
        if self._encodings is None:
            raise SettingError(
                "this result has only its columns, because it is from `pad` or from a class that "
                "transformers runs in Python: for positions, use backend_tokenizer.encode"
            )
        if padding := self._pending_padding:
            for encoding in self._encodings:
                encoding.pad(*padding)
            self._pending_padding = None
        return self._encodings

    def _place(self, first: int, second: int | None) -> tuple[Encoding, int]:
        return (self._rows()[0], first) if second is None else (self._rows()[first], second)

    def _token(self, first: int, second: int | None) -> tuple[Encoding, int]:
        row, token = self._place(first, second)
        return row, token + len(row) if token < 0 else token


def as_lists(value: Any) -> Any:
    """`value` with every array and tensor in it as plain lists and numbers."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return list(value) if value and type(value[0]) is int else list(map(as_lists, value))
    return value


def _array(column: Any) -> Any:
    numpy = require("numpy", "return_tensors='np'")
    if isinstance(column, numpy.ndarray):
        return column
    has_rows = isinstance(column, list) and column and isinstance(column[0], list)
    if has_rows and len(set(map(len, column))) > 1:
        # As in transformers, rows of several lengths make an array of arrays.
        rows = numpy.empty(len(column), dtype=object)
        for at, row in enumerate(column):
            rows[at] = _array(row)
        return rows
    array = numpy.asarray(column)
    # NumPy's own choice is float for an empty list, and 32 bits under Pyodide.
    return array.astype("int64", copy=False) if array.dtype.kind == "i" or not array.size else array


def _tensor(column: Any) -> Any:
    torch = require("torch", "return_tensors='pt'")
    if torch.is_tensor(column):
        return column
    tensor = torch.tensor(as_lists(column))
    return tensor if tensor.numel() else tensor.long()


_CONVERTERS = {"np": _array, "pt": _tensor}
