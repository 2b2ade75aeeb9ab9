"""Normalizing and decoding as the `sentencepiece` library does them."""

import re
from collections.abc import Callable, Sequence
from itertools import chain, compress, count, groupby, repeat

from tokweb.pipeline.models.base import BYTE_TOKENS
from tokweb.spec import SentencePieceDecoder, SentencePieceNormalizer
from tokweb.unicode.charsmap import Charsmap

MARKER = "▁"
BYTE_PIECES = {piece: byte for byte, piece in enumerate(BYTE_TOKENS)}

# Spaces collapse between replacements but never inside one. Until they have, a space that follows
# another in the same replacement is written as a surrogate, which valid text cannot hold.
_BOUND_SPACE = "\ud800"
_EXTRA_SPACE = re.compile(f" (?<![^ {_BOUND_SPACE}] ){_BOUND_SPACE}*")
_REPEATED_SPACE = re.compile("(?<= ) ")
_ESCAPED_BYTES = dict.fromkeys(range(0xDC80, 0xDD00), "\ufffd")


class Rules:
    """Leftmost-longest replacement by a charsmap, in which a protected string beats any rule."""

    def __init__(self, charsmap: bytes, protected: tuple[str, ...]) -> None:
        self._charsmap = Charsmap(charsmap) if charsmap else None
        self._protected = frozenset(protected)
        self._protected_lengths = sorted(set(map(len, protected)), reverse=True)

    def apply(self, text: str) -> tuple[Sequence[str], int]:
        """What each character becomes, and how many were absorbed by a match to their left."""
        parts: list[str] = []
        absorbed = 0
        while len(parts) < len(text):
            matched, more = self.match(text, len(parts))
            parts += matched
            absorbed += more
        return parts, absorbed

    def match(self, text: str, start: int) -> tuple[list[str], int]:
        """The same, for the characters of the longest match at `start`."""
        for length in self._protected_lengths:
            if (found := text[start : start + length]) in self._protected:
                return list(_REPEATED_SPACE.sub(_BOUND_SPACE, found)), 0
        match = self._charsmap.longest_match(text, start) if self._charsmap else None
        length, replacement = match or (1, text[start])
        return [_REPEATED_SPACE.sub(_BOUND_SPACE, replacement), *repeat("", length - 1)], length - 1


RulesFor = Callable[[bytes, tuple[str, ...]], Rules]


def normalize(stage: SentencePieceNormalizer, text: str, rules: RulesFor = Rules) -> str:
    return _with_spaces_handled(stage, *rules(stage.charsmap, stage.protected).apply(text))


def _with_spaces_handled(
    stage: SentencePieceNormalizer, parts: Sequence[str], absorbed: int
) -> str:
    if not parts or (stage.remove_extra_whitespaces and parts.count(" ") + absorbed == len(parts)):
        return ""
    body = parts if isinstance(parts, str) else "".join(parts)
    space = MARKER if stage.escape_whitespaces else " "
    if stage.remove_extra_whitespaces:
        body = _EXTRA_SPACE.sub("", body)
    body = body.replace(_BOUND_SPACE, space).replace(" ", space)
    if stage.add_dummy_prefix and not stage.whitespace_as_suffix:
        body = space + body
    if stage.remove_extra_whitespaces:
        # This comes after escaping, so markers that were typed at the end go too.
        body = body.rstrip(space)
    return body + space if stage.add_dummy_prefix and stage.whitespace_as_suffix else body


def sources(stage: SentencePieceNormalizer, text: str, rules: RulesFor = Rules) -> Sequence[int]:
    """For each character of `normalize(stage, text)`, the index in `text` that it came from."""
    parts, absorbed = rules(stage.charsmap, stage.protected).apply(text)
    length = len(_with_spaces_handled(stage, parts, absorbed))
    if not length:
        return []
    origins = list(chain.from_iterable(map(repeat, count(), map(len, parts))))
    if stage.remove_extra_whitespaces:
        kept = bytearray(b"\1") * len(origins)
        for extra in _EXTRA_SPACE.finditer("".join(parts)):
            kept[extra.start() : extra.end()] = bytes(len(extra[0]))
        origins = list(compress(origins, kept))
    if not stage.add_dummy_prefix:
        return origins[:length]
    if stage.whitespace_as_suffix:
        origins = origins[: length - 1]
        return origins + (origins[-1:] or [0])
    return ((origins[:1] or [0]) + origins)[:length]


def decode(stage: SentencePieceDecoder, tokens: list[str]) -> list[str]:
    parts: list[str] = []
    strips_marker = stage.add_dummy_prefix or stage.remove_extra_whitespaces
    byte_pieces = BYTE_PIECES if stage.byte_fallback else {}
    for are_bytes, run in groupby(tokens, byte_pieces.__contains__):
        if are_bytes:
            # Each byte that is not part of a character gives its own U+FFFD.
            data = bytes(map(byte_pieces.__getitem__, run))
            parts.append(data.decode(errors="surrogateescape").translate(_ESCAPED_BYTES))
            strips_marker = False
            continue
        for token in run:
            if token == stage.unk_token:
                part = stage.unk_surface
            else:
                part = (token.removeprefix(MARKER) if strips_marker else token).replace(MARKER, " ")
            if part or (token == MARKER and not stage.remove_extra_whitespaces):
                strips_marker = False
            parts.append(part)
    text = "".join(parts)
    return [normalize(stage.denormalizer, text) if stage.denormalizer else text]
