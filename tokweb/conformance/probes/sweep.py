"""The exhaustive probes: every token of the vocabulary, and every code point."""

from collections.abc import Iterator

from tokweb.conformance.probes import characters
from tokweb.conformance.probes.material import Material
from tokweb.conformance.probes.probe import Probe, in_each
from tokweb.errors import EncodeError
from tokweb.unicode.regex import charset

# A token may come only after another in its word, or only before one.
_PLACES = ("{}", "x{}", "1{}", "qz{}", "{}x", "a\n{}")


def probes(material: Material) -> Iterator[Probe]:
    tok = material.tok
    tokens = dict.fromkeys([*material.tokens, *tok.pipeline.added.ids])
    texts = [_text_that_gives(material, token) for token in tokens]
    yield Probe("every token", texts, len(texts), alone=True)
    unused = charset.union(characters.category("cn"), characters.category("co"))
    in_use = in_each(["a{}b"], characters.members(charset.invert(unused)))
    yield Probe("every code point", in_use, len(in_use) // 16)
    rest = list(characters.members(unused))
    yield Probe("every code point", rest, len(rest) // 40)


def _text_that_gives(material: Material, token: str) -> str:
    """A text that is encoded with `token`; if none of a few is, the token's own text."""
    tok, texts = material.tok, material.texts_of(token)
    id = tok.token_to_id(token)
    for text in in_each(_PLACES, texts[:2]):
        try:
            if id in tok.pipeline.ids(text, tok.encode_special_tokens):
                return text
        except EncodeError:
            continue
    return "".join(texts[:1])
