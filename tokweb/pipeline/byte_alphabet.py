"""GPT-2's spelling of the 256 bytes as visible characters."""

from codecs import charmap_build, charmap_decode, charmap_encode


def _alphabet() -> str:
    visible = {*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)}
    spare = iter(range(0x100, 0x200))
    return "".join(chr(byte if byte in visible else next(spare)) for byte in range(256))


ALPHABET = _alphabet()
_BYTES = charmap_build(ALPHABET)


def spell(text: str) -> str:
    """The UTF-8 bytes of `text`, one character of the alphabet each."""
    return charmap_decode(text.encode(), "strict", ALPHABET)[0]


def spelled_bytes(text: str) -> bytes:
    """The bytes that `text` spells, leaving out characters that spell none."""
    return charmap_encode(text, "ignore", _BYTES)[0]


def token_bytes(token: str) -> bytes:
    """The bytes that `token` spells. With any character outside the alphabet, it is plain text."""
    try:
        return charmap_encode(token, "strict", _BYTES)[0]
    except UnicodeEncodeError:
        return token.encode()
