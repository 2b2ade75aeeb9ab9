"""From a token, as the vocabulary spells it, back to the bytes of text that it stands for."""

from collections.abc import Callable

from tokweb import spec
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.decoders import byte_value
from tokweb.spec.components import is_byte_level, space_marker


def spelling_reader(description: spec.Spec) -> Callable[[str], bytes]:
    """A function from one of the model's tokens, such as `Ġcat` or `##s`, to its bytes of text."""
    prefix: str = getattr(description.model, "continuing_subword_prefix", "")
    suffix: str = getattr(description.model, "end_of_word_suffix", "")
    marker, byte_level = space_marker(description), is_byte_level(description)

    def read(token: str) -> bytes:
        bare = token.removeprefix(prefix).removesuffix(suffix) or token
        return byte_alphabet.token_bytes(bare) if byte_level else bare.replace(marker, " ").encode()

    return read


def token_bytes(description: spec.Spec, token: str, *, is_added: bool) -> bytes:
    """Like `spelling_reader`, but also for byte tokens such as `<0x0A>`, and for added tokens."""
    falls_back = getattr(description.model, "byte_fallback", False)
    has_byte_tokens = falls_back or spec.ByteFallback() in (description.decoders or ())
    if has_byte_tokens and (byte := byte_value(token)) is not None:
        return bytes([byte])
    return token.encode() if is_added else spelling_reader(description)(token)
