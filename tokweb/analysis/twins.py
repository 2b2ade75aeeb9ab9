"""Copies of a tokenizer that differ in a few settings and share its vocabulary."""

import warnings
from copy import copy
from dataclasses import replace
from typing import Any

from tokweb import arguments
from tokweb.pipeline.encoded_text import EncodedText, encode_each
from tokweb.pipeline.engine import Engine
from tokweb.tokenizer import Tokenizer

_OUTSIDE_THE_ENGINE = {"post_processors", "padding", "truncation"}


def twin(tok: Tokenizer, **changes: Any) -> Tokenizer:
    """`changes` are fields of the spec, other than the model."""
    other = copy(tok)
    other.spec = replace(tok.spec, **changes)
    if changes.keys() - _OUTSIDE_THE_ENGINE:
        # A warning here would be about a pipeline that the user never asked for.
        with warnings.catch_warnings(action="ignore"):
            other.engine = Engine(other.spec, tok.engine.model)
    return other


def own_encoding(tok: Tokenizer, text: str) -> EncodedText:
    """The text's own tokens: no template, truncation or padding, and offsets untrimmed."""
    return encode_each(tok.engine, [arguments.one_text(text)], tok.encode_special_tokens)[0]
