"""Bytes to a checked spec, and back."""

import os
from collections.abc import Mapping
from typing import BinaryIO

from tokweb.spec import Spec

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | Mapping[str, bytes | BinaryIO]


def read_spec(
    source: Source, *, split: str | None = None, special_tokens: Mapping[str, int] | None = None
) -> Spec:
    """The tokenizer in a path, a folder, bytes or a `{name: bytes}` mapping."""
    from tokweb.formats import tokenizer_json

    if isinstance(source, bytes | bytearray | memoryview):
        return tokenizer_json.read(bytes(source))
    if isinstance(source, Mapping):
        name = "tokenizer.json" if "tokenizer.json" in source else next(iter(source))
        content = source[name]
        return tokenizer_json.read(content if isinstance(content, bytes) else content.read(), name)
    path = os.path.join(source, "tokenizer.json") if os.path.isdir(source) else source
    with open(path, "rb") as stream:
        return tokenizer_json.read(stream.read(), os.path.basename(path))
