"""Decoders: token strings in, token strings out, to be joined at the end."""

from collections.abc import Callable
from functools import partial
from itertools import groupby, product
from string import hexdigits
from typing import Any

from tokweb import spec
from tokweb.errors import DecodeError
from tokweb.pipeline import byte_alphabet, patterns, sentencepiece

Decoder = Callable[[list[str]], list[str]]

# The reference's number parser also takes a plus sign.
_BYTE_VALUES = {f"<0x{a}{b}>": int(a + b, 16) for a, b in product("+" + hexdigits, hexdigits)}
_CLEANUPS = (
    (" .", "."),
    (" ?", "?"),
    (" !", "!"),
    (" ,", ","),
    (" ' ", "'"),
    (" n't", "n't"),
    (" 'm", "'m"),
    (" do not", " don't"),
    (" 's", "'s"),
    (" 've", "'ve"),
    (" 're", "'re"),
)


def byte_value(token: str) -> int | None:
    """The byte that a token such as `<0x41>` stands for."""
    return _BYTE_VALUES.get(token)


def _clean_up(token: str) -> str:
    for old, new in _CLEANUPS:
        token = token.replace(old, new)
    return token


def _byte_level(_: spec.ByteLevelDecoder, tokens: list[str]) -> list[str]:
    return [b"".join(map(byte_alphabet.token_bytes, tokens)).decode(errors="replace")]


def _metaspace(options: spec.MetaspaceDecoder, tokens: list[str]) -> list[str]:
    decoded = [token.replace(options.replacement, " ") for token in tokens]
    if tokens and options.prepend != "never":
        # Every marker of the first token goes, not only a leading one.
        decoded[0] = tokens[0].replace(options.replacement, "")
    return decoded


def _wordpiece(options: spec.WordPieceDecoder, tokens: list[str]) -> list[str]:
    def attach(token: str) -> str:
        return token[len(options.prefix) :] if token.startswith(options.prefix) else " " + token

    decoded = tokens[:1] + [attach(token) for token in tokens[1:]]
    return [_clean_up(token) for token in decoded] if options.cleanup else decoded


def _bpe(options: spec.BpeDecoder, tokens: list[str]) -> list[str]:
    inner = [token.replace(options.suffix, " ") for token in tokens[:-1]]
    return inner + [token.replace(options.suffix, "") for token in tokens[-1:]]


def _ctc(options: spec.CtcDecoder, tokens: list[str]) -> list[str]:
    decoded = [token.replace(options.pad_token, "") for token, _ in groupby(tokens)]
    if options.cleanup:
        decoded = [_clean_up(t).replace(options.word_delimiter_token, " ") for t in decoded]
    return list(filter(None, decoded))


def _strip(options: spec.StripDecoder, tokens: list[str]) -> list[str]:
    def strip(token: str) -> str:
        size = len(token)
        start = min(options.start, size - len(token.lstrip(options.content)))
        stop = min(options.stop, size - len(token.rstrip(options.content)))
        if start + stop > size or stop == size < options.stop:
            raise DecodeError(f"the Strip decoder would take more from {token!r} than it holds")
        return token[start : size - stop]

    return [strip(token) for token in tokens]


def _byte_fallback(_: spec.ByteFallback, tokens: list[str]) -> list[str]:
    decoded: list[str] = []
    for are_bytes, run in groupby(tokens, _BYTE_VALUES.__contains__):
        if not are_bytes:
            decoded += run
            continue
        data = bytes(_BYTE_VALUES[token] for token in run)
        try:
            decoded.append(data.decode())
        except UnicodeDecodeError:
            # One bad byte spoils its whole run.
            decoded += "\ufffd" * len(data)
    return decoded


_DECODERS: dict[type, Callable[[Any, list[str]], list[str]]] = {
    spec.ByteLevelDecoder: _byte_level,
    spec.MetaspaceDecoder: _metaspace,
    spec.WordPieceDecoder: _wordpiece,
    spec.BpeDecoder: _bpe,
    spec.CtcDecoder: _ctc,
    spec.StripDecoder: _strip,
    spec.ByteFallback: _byte_fallback,
    spec.Fuse: lambda _, tokens: ["".join(tokens)],
    spec.Replace: lambda options, tokens: [patterns.replace(options, token) for token in tokens],
    spec.SentencePieceDecoder: sentencepiece.decode,
}


def build_decoder(description: spec.Decoder) -> Decoder:
    return partial(_DECODERS[type(description)], description)
