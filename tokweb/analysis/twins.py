"""Copies of a tokenizer that differ in a few settings and share its vocabulary."""

import warnings
from typing import Any

from tokweb.interface import arguments
from tokweb.pipeline.encoded_text import EncodedText, encode_each
from tokweb.tokenizer import Tokenizer


def twin(tok: Tokenizer, **changes: Any) -> Tokenizer:
    """`changes` are fields of the spec, other than the model."""
    # A warning here would be about a pipeline that the user never asked for.
    with warnings.catch_warnings(action="ignore"):
        return tok.with_spec(**changes)


def own_encoding(tok: Tokenizer, text: str) -> EncodedText:
    """The text's own tokens: no template, truncation or padding, and offsets untrimmed."""
    return encode_each(tok.pipeline, [arguments.one_text(text)], tok.encode_special_tokens)[0]
