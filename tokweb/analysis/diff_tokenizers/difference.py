"""One way in which two tokenizers differ."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

Part = Literal[
    "vocabulary",
    "merges",
    "scores",
    "added tokens",
    "normalizer",
    "pre-tokenizer",
    "model",
    "template",
    "truncation",
    "padding",
    "offsets",
    "decoder",
    "roles",
    "chat template",
    "setting",
]


@dataclass(frozen=True, slots=True)
class Difference:
    """`message` calls the two tokenizers the first and the second."""

    part: Part
    message: str
    affects_ids: bool = True
    """False where `encode` cannot give other ids because of it, as with a decoder."""


@dataclass(frozen=True, slots=True)
class Corner:
    """A rare case in which the program that runs a file may give other ids than tokweb does."""

    name: str
    message: str


class Lead(NamedTuple):
    """A difference, with the texts on which it is likeliest to show. They are made on demand."""

    difference: Difference
    texts: Iterable[str] = ()
    pairs: Iterable[tuple[str, str]] = ()
    """For a difference that may show only on two texts."""
