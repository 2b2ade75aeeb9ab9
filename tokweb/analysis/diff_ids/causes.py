"""The reasons that `diff_ids` can give."""

from dataclasses import dataclass
from typing import Literal

CauseName = Literal[
    "transformers pipeline",
    "special tokens missing",
    "special tokens doubled",
    "special tokens added",
    "special tokens as text",
    "special tokens matched",
    "added tokens ignored",
    "prefix space added",
    "prefix space missing",
    "lowercased",
    "not lowercased",
    "unicode normalized",
    "not unicode normalized",
    "accents stripped",
    "accents kept",
    "whitespace changed",
    "split otherwise",
    "truncation",
    "truncation missing",
    "padding",
    "padding missing",
]


@dataclass(frozen=True, slots=True)
class Cause:
    """One thing that the other runtime did differently."""

    name: CauseName
    detail: str
    """A sentence about what the other runtime did."""
