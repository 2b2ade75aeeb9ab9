"""The controls of the page and of the widget as data, and how they are put on a tokenizer."""

import warnings
from dataclasses import dataclass
from typing import Any, Literal

from tokweb.errors import SettingError
from tokweb.spec import Side, Spec, Strategy
from tokweb.tokenizer import Tokenizer

MAX_PADDING = 1_000_000

Reader = Literal["file", "transformers"]
"""Whether a tokenizer is used as its file says, or as transformers loads it."""

_LENGTHS = (
    ("pad_to", "The padding length", 0, MAX_PADDING),
    ("pad_multiple", "The padding multiple", 1, MAX_PADDING),
    ("max_length", "The maximum length", 0, 2**32 - 1),
    ("stride", "The stride", 0, 2**32 - 1),
)


@dataclass(frozen=True, slots=True)
class Settings:
    """None means off. The names are those of the page's form, its storage and its links."""

    special_tokens: bool = True
    batch: bool = False
    lowercase: bool = False
    pad_to: int | None = None
    pad_longest: bool = False
    pad_multiple: int | None = None
    pad_side: Side = "right"
    pad_token: str = ""
    max_length: int | None = None
    stride: int | None = None
    truncate_side: Side = "right"
    strategy: Strategy = "longest_first"
    reader: Reader = "file"

    @property
    def wants_padding(self) -> bool:
        """Whether any control asks for padding."""
        return self.pad_to is not None or self.pad_longest or self.pad_multiple is not None


def stored_settings(tokenizer: Tokenizer) -> dict[str, Any]:
    """The settings that a freshly loaded tokenizer brings with it."""
    padding, truncation = tokenizer.spec.padding, tokenizer.spec.truncation
    named_pad = tokenizer.special["pad"].content if "pad" in tokenizer.special else ""
    return {
        "lowercase": tokenizer.lowercase,
        "pad_to": padding.length if padding else None,
        "pad_longest": padding is not None and padding.length is None,
        "pad_multiple": (padding.pad_to_multiple_of or None) if padding else None,
        "pad_side": padding.direction if padding else "right",
        "pad_token": padding.pad_token if padding else named_pad,
        "max_length": truncation.max_length if truncation else None,
        "stride": (truncation.stride or None) if truncation else None,
        "truncate_side": truncation.direction if truncation else "right",
        "strategy": truncation.strategy if truncation else "longest_first",
    }


def apply(settings: Settings, tokenizer: Tokenizer, stored: Spec) -> None:
    """Switch on the truncation and padding that `settings` ask for. `stored` is the file's spec.

    With no token to pad with, padding stays off: no id is invented.
    """
    for field, label, least, most in _LENGTHS:
        value = getattr(settings, field)
        if value is not None and not (isinstance(value, int) and least <= value <= most):
            raise SettingError(f"{label} must be a whole number from {least} to {most:,}.")
    if settings.max_length is not None:
        tokenizer.enable_truncation(
            settings.max_length,
            stride=settings.stride or 0,
            strategy=settings.strategy,
            direction=settings.truncate_side,
        )
    pad_id = pad_id_of(settings.pad_token, tokenizer, stored)
    if settings.wants_padding and pad_id is not None:
        # The only warning is about a file's own pad id, which the page shows beside the token.
        with warnings.catch_warnings(action="ignore"):
            tokenizer.enable_padding(
                length=settings.pad_to,
                direction=settings.pad_side,
                pad_to_multiple_of=settings.pad_multiple,
                pad_id=pad_id,
                pad_type_id=stored.padding.pad_type_id if stored.padding else 0,
                pad_token=settings.pad_token,
            )


def pad_id_of(token: str, tokenizer: Tokenizer, stored: Spec) -> int | None:
    """The id that padding with `token` puts in, or None if the vocabulary lacks it."""
    # A file may pair its pad token with another token's id, and the reference goes by the id.
    if stored.padding and token == stored.padding.pad_token:
        return stored.padding.pad_id
    return tokenizer.token_to_id(token) if token else None
