"""Stands in for `build_decoder`, where a decoder need not look at every token."""

from functools import partial

from tokweb import spec
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.decoders import Decoder, build_decoder

# Each of these rewrites a token without regard to its neighbours. Only the first may be special.
_TOKEN_BY_TOKEN = (spec.MetaspaceDecoder, spec.WordPieceDecoder, spec.StripDecoder, spec.Replace)


def build_fast_decoder(description: spec.Decoder) -> Decoder:
    plain = build_decoder(description)
    if isinstance(description, _TOKEN_BY_TOKEN):
        return partial(_each_distinct_once, plain)
    if isinstance(description, spec.ByteLevelDecoder):
        return partial(_all_bytes_at_once, plain)
    return plain


def _each_distinct_once(plain: Decoder, tokens: list[str]) -> list[str]:
    later = tokens[1:]
    distinct = list(dict.fromkeys(later))
    decoded = plain(tokens[:1] + distinct)
    table = dict(zip(distinct, decoded[1:], strict=True))
    return decoded[:1] + [table[token] for token in later]


def _all_bytes_at_once(plain: Decoder, tokens: list[str]) -> list[str]:
    """If every character spells a byte, it does not matter where one token ends."""
    joined = "".join(tokens)
    data = byte_alphabet.spelled_bytes(joined)
    return [data.decode(errors="replace")] if len(data) == len(joined) else plain(tokens)
