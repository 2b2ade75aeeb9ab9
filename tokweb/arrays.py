"""Ids in the shapes that models take."""

import operator
from collections.abc import Iterable
from typing import Any

from tokweb.encoding import Encoding
from tokweb.errors import SettingError
from tokweb.interface import arguments
from tokweb.runtime.extras import require
from tokweb.spec import ID_LIMIT

_FIELDS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}


def pad_or_truncate(ids: Iterable[int], length: int, pad_id: int) -> list[int]:
    """A new list of exactly `length` ids, cut or padded on the right.

    >>> pad_or_truncate([7, 8], 4, 0)
    [7, 8, 0, 0]
    """
    length = arguments.count("length", length, ID_LIMIT)
    # Negative values are usual here: -100 is the label that a loss ignores.
    kept, filler = list(map(_whole, list(ids)[:length])), _whole(pad_id)
    return kept + [filler] * (length - len(kept))


def _whole(value: Any) -> int:
    """Arrays and tensors often hold ids as floats."""
    number = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(number, float) and number.is_integer():
        return int(number)
    if isinstance(number, float):
        raise SettingError(f"{number!r} is not an id: ids are whole numbers")
    return operator.index(number)


def to_arrays(encodings: Encoding | Iterable[Encoding]) -> dict[str, Any]:
    """`input_ids`, `attention_mask` and `token_type_ids` as int64 NumPy arrays, a row each."""
    numpy = require("numpy", "to_arrays")
    rows = [encodings] if isinstance(encodings, Encoding) else list(encodings)
    for row in rows:
        if not hasattr(row, "attention_mask"):
            raise TypeError(
                f"to_arrays takes what encode or encode_batch returns, not a {type(row).__name__}"
            )
    lengths = set(map(len, rows))
    if len(lengths) > 1:
        raise SettingError(
            f"the encodings have different lengths, from {min(lengths)} to {max(lengths)}: call "
            "enable_padding before encode_batch, and enable_truncation if it has a length"
        )
    shape = len(rows), max(lengths, default=0)
    return {
        key: numpy.array([getattr(row, field) for row in rows], dtype=numpy.int64).reshape(shape)
        for key, field in _FIELDS.items()
    }
