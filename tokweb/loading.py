"""Tokenizers from files of any supported format."""

from collections.abc import Mapping

from tokweb.formats import Source, read_spec
from tokweb.tokenizer import Tokenizer


def load(
    source: Source, *, split: str | None = None, special_tokens: Mapping[str, int] | None = None
) -> Tokenizer:
    """The tokenizer in a path, a folder, bytes or a `{name: bytes}` mapping."""
    return Tokenizer(read_spec(source, split=split, special_tokens=special_tokens))
