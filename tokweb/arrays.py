"""Ids in the shapes that models take."""

import operator
from collections.abc import Iterable
from typing import Any

from tokweb import arguments
from tokweb.encoding import Encoding
from tokweb.errors import SettingError

_FIELDS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}


def pad_or_truncate(ids: Iterable[int], length: int, pad_id: int) -> list[int]:
    """A new list of exactly `length` ids, cut or padded on the right.

    >>> pad_or_truncate([7, 8], 4, 0)
    [7, 8, 0, 0]
    """
    length = arguments.count("length", length)
    # Negative values are usual here: -100 is the label that a loss ignores.
    kept, filler = list(map(operator.index, ids))[:length], operator.index(pad_id)
    return kept + [filler] * (length - len(kept))


def to_arrays(encodings: Encoding | Iterable[Encoding]) -> dict[str, Any]:
    """`input_ids`, `attention_mask` and `token_type_ids` as int64 NumPy arrays, a row each."""
    try:
        import numpy
    except ImportError as error:
        raise ImportError("to_arrays needs NumPy: install tokweb[numpy]") from error

    rows = [encodings] if isinstance(encodings, Encoding) else list(encodings)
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
