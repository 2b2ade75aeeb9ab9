"""Checks on what callers pass to a `Tokenizer`."""

from collections.abc import Iterable
from operator import index
from typing import Any, TypeVar, get_args

from tokweb.errors import DecodeError, SettingError
from tokweb.spec import ID_LIMIT, Padding, Side

Choice = TypeVar("Choice", bound=str)


def count(name: str, value: Any, limit: int = 2**64) -> int:
    try:
        number = index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not 0 <= number < limit:
        raise SettingError(f"{name} must be from 0 to {limit - 1}, not {number}")
    return number


def choice(name: str, value: str, choices: tuple[Choice, ...]) -> Choice:
    if value not in choices:
        raise SettingError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices[choices.index(value)]


def padding(
    direction: str,
    pad_id: int,
    pad_type_id: int,
    pad_token: str,
    length: int | None,
    multiple: int | None,
) -> Padding:
    return Padding(
        length=None if length is None else count("length", length),
        direction=choice("direction", direction, get_args(Side)),
        pad_to_multiple_of=multiple and count("pad_to_multiple_of", multiple),
        pad_id=count("pad_id", pad_id, ID_LIMIT),
        pad_type_id=count("pad_type_id", pad_type_id, ID_LIMIT),
        pad_token=pad_token,
    )


def tokenizer(name: str, value: object, expected: type) -> None:
    """The mistake to expect is a tokenizer of another library, whose class has the same name."""
    if not isinstance(value, expected):
        kind = type(value)
        found = f"{kind.__module__}.{kind.__name__}".removeprefix("builtins.")
        raise TypeError(f"{name} is a {found}, not a tokweb Tokenizer: make one with tokweb.load")


def one_text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"the text must be a str, not {type(value).__name__}")
    return value


def text(value: Any, is_pretokenized: bool) -> str | tuple[str, ...]:
    """A string, or with `is_pretokenized` a tuple of words."""
    if not is_pretokenized:
        if isinstance(value, str):
            return value
        raise TypeError(
            f"the text must be a str, not {type(value).__name__}; for several texts use "
            "encode_batch, and for a list of words pass is_pretokenized=True"
        )
    if isinstance(value, Iterable) and not isinstance(value, str):
        words = tuple(value)
        if all(isinstance(word, str) for word in words):
            return words
    raise TypeError("with is_pretokenized=True, the text must be a list of str")


def batch_item(item: Any, is_pretokenized: bool) -> list[Any]:
    """The one or two texts in an item of a batch, which may be a row of a NumPy array."""
    if not isinstance(item, str) and hasattr(item, "tolist"):
        item = item.tolist()
    if isinstance(item, tuple | list) and len(item) == 2:
        is_two_words = is_pretokenized and isinstance(item[0], str)
        if not is_two_words:
            return list(item)
    return [item]


def token_ids(values: Any) -> list[int]:
    """Ids from a list, a NumPy array or a tensor. Floats count when they are whole numbers."""
    if hasattr(values, "tolist"):
        values = values.tolist()
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        hint = "; pass its .ids" if hasattr(values, "ids") else ""
        raise TypeError(f"ids must be a sequence of numbers, not {type(values).__name__}{hint}")
    ids = list(values)
    if set(map(type, ids)) - {int}:
        ids = [_whole_number(at, value) for at, value in enumerate(ids)]
    if ids and not (min(ids) >= 0 and max(ids) < ID_LIMIT):
        at = next(at for at, id in enumerate(ids) if not 0 <= id < ID_LIMIT)
        raise DecodeError(f"ids[{at}] is {ids[at]}, but ids run from 0 to {ID_LIMIT - 1}")
    return ids


def _whole_number(at: int, value: Any) -> int:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        raise DecodeError(f"ids[{at}] is a row of ids: use decode_batch, or pass one row")
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    raise DecodeError(f"ids[{at}] is {value!r}, which is not a whole number")
