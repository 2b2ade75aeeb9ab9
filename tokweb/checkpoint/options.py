"""The options of a call, with transformers' shorthands for padding and truncation resolved."""

import warnings
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from tokweb.errors import SettingError
from tokweb.interface import arguments
from tokweb.spec import Side, Strategy

NO_LIMIT = int(1e30)
"""The `model_max_length` of a tokenizer whose config gives none."""

PadTo = Literal["longest", "max_length"]

_LARGEST_LIMIT = int(1e20)


class Lengths(NamedTuple):
    """How rows are cut and filled. None turns either off."""

    padding: PadTo | None = None
    truncation: Strategy | None = None
    max_length: int | None = None
    pad_to_multiple_of: int | None = None


@dataclass(slots=True)
class Options:
    """Everything in a call but its texts."""

    lengths: Lengths
    add_special_tokens: bool
    stride: int
    is_split_into_words: bool
    split_special_tokens: bool
    padding_side: Side
    truncation_side: Side
    return_tensors: str | None
    return_token_type_ids: bool
    return_attention_mask: bool
    return_overflowing_tokens: bool
    return_special_tokens_mask: bool
    return_offsets_mapping: bool
    return_length: bool


def lengths(
    padding: Any,
    truncation: Any,
    max_length: int | None,
    pad_to_multiple_of: int | None,
    model_max_length: int,
) -> Lengths:
    """What the arguments of these names ask for together."""
    if max_length is not None and padding is False and truncation is None:
        truncation = True
    pad_to: PadTo | None = _strategy("padding", padding, get_args(PadTo), "do_not_pad")
    cut: Strategy | None = _strategy(
        "truncation", truncation, get_args(Strategy), "do_not_truncate"
    )
    if max_length is not None:
        max_length = arguments.count("max_length", max_length, limit=2**128)
    elif cut or pad_to == "max_length":
        if model_max_length <= _LARGEST_LIMIT:
            max_length = int(model_max_length)
        else:
            warnings.warn(
                "there is no length to cut or pad to, so neither is done: pass max_length, or set "
                "model_max_length",
                stacklevel=3,
            )
            cut, pad_to = None, None if pad_to == "max_length" else pad_to
    if pad_to_multiple_of:
        pad_to_multiple_of = arguments.count("pad_to_multiple_of", pad_to_multiple_of)
    if cut and pad_to and pad_to_multiple_of and max_length and max_length % pad_to_multiple_of:
        raise SettingError(
            f"max_length ({max_length}) must be a multiple of pad_to_multiple_of "
            f"({pad_to_multiple_of}), or padding would pass it"
        )
    return Lengths(pad_to, cut, max_length, pad_to_multiple_of)


def side(name: str, value: str) -> Side:
    chosen: Side = arguments.choice(name, value, get_args(Side))
    return chosen


def _strategy(name: str, value: Any, choices: tuple[str, ...], off: str) -> Any:
    """True means the first of `choices`. transformers' enums are strings, and pass as such."""
    if value is None or value is False or value == off:
        return None
    return choices[0] if value is True else arguments.choice(name, value, (*choices, off))
