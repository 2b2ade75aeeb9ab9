"""Tokens as the page draws them: the text and the stray bytes that each one stands for."""

from itertools import groupby
from typing import Literal, TypedDict

from tokweb.pipeline.byte_alphabet import spelled_bytes
from tokweb.pipeline.decoders import byte_value
from tokweb.spec import ID_LIMIT
from tokweb.spec.components import is_byte_level, space_marker, unknown_token
from tokweb.tokenizer import Tokenizer

Kind = Literal["text", "special", "padding", "unknown"]

_LONGEST_LABEL = 80


class Piece(TypedDict):
    """One token, ready to draw."""

    id: int
    token: str
    """As the vocabulary spells it."""
    kind: Kind
    parts: list[str | int]
    """Text, and the value of each byte that is only part of a character."""


class Speller:
    """Turns one tokenizer's ids into pieces."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        spec = tokenizer.spec
        self._token_of = tokenizer.id_to_token
        self._special = {added.content: added.special for added in spec.added_tokens}
        self._byte_level = is_byte_level(spec)
        self._byte_fallback = getattr(spec.model, "byte_fallback", False)
        self._space = space_marker(spec)
        self._unknown = unknown_token(spec.model)

    def piece(self, token_id: int, kind: Kind | None = None) -> Piece:
        """`kind` overrides what the id alone shows, for padding and a template's tokens."""
        token = self._token_of(token_id) if 0 <= token_id < ID_LIMIT else None
        if token is None:
            return Piece(id=token_id, token="", kind=kind or "unknown", parts=[f"id {token_id}"])
        if kind is None and token == self._unknown:
            kind = "unknown"
        elif kind is None:
            kind = "special" if self._special.get(token) else "text"
        label = token[:_LONGEST_LABEL]
        parts: list[str | int] = [label]
        if kind == "text":
            parts = self._parts(label, added=token in self._special)
        if len(token) > _LONGEST_LABEL:
            parts.append("…")
        return Piece(id=token_id, token=token, kind=kind, parts=parts)

    def _parts(self, token: str, *, added: bool) -> list[str | int]:
        if self._byte_fallback and (byte := byte_value(token)) is not None:
            return _text_and_bytes(bytes([byte]))
        if self._byte_level and not added:
            data = spelled_bytes(token)
            if len(data) == len(token):
                return _text_and_bytes(data)
        return [token.replace(self._space, " ")]


def _text_and_bytes(data: bytes) -> list[str | int]:
    parts: list[str | int] = []
    text = data.decode(errors="surrogateescape")
    for stray, run in groupby(text, lambda character: "\udc80" <= character <= "\udcff"):
        if stray:
            parts.extend(ord(character) - 0xDC00 for character in run)
        else:
            parts.append("".join(run))
    return parts
