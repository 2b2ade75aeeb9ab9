"""The rare cases in which llama.cpp may give other ids than the spec that was read from a file."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Set

from tokweb import spec
from tokweb.formats.gguf import conventions, pre_rules
from tokweb.formats.gguf.settings import Settings
from tokweb.formats.node import quote
from tokweb.pipeline.sentencepiece import MARKER
from tokweb.spec.components import is_byte_level
from tokweb.unicode.classes import ASCII_WHITESPACE
from tokweb.unicode.codepoints import decode, spell

REFERENCE = "llama.cpp build 9222"

Corner = tuple[str, str]
"""A name, and a sentence."""

LONG_LINE_BREAKS = (
    "line breaks",
    "llama.cpp may cut a run of line breaks that is no token otherwise.",
)

_NEW_IN_UNICODE_16 = """
897 1b4e-1b4f 1b7f 1c89-1c8a 2427-2429 31e4-31e5 a7cb-a7cd a7da-a7dc 105c0-105f3 10d40-10d65
10d69-10d85 10d8e-10d8f 10ec2-10ec4 10efc 11380-11389 1138b 1138e 11390-113b5 113b7-113c0 113c2
113c5 113c7-113ca 113cc-113d5 113d7-113d8 113e1-113e2 116d0-116e3 11bc0-11be1 11bf0-11bf9 11f5a
13460-143fa 16100-16139 16d40-16d79 18cff 1cc00-1ccf9 1cd00-1ceb3 1e5d0-1e5fa 1e5ff 1f8b2-1f8bb
1f8c0-1f8c1 1fa89 1fa8f 1fabe 1fac6 1fadc 1fadf 1fae9 1fbcb-1fbef
"""
_LATER_KEYS = ("normalizer.lowercase", "normalizer.strip_accents", "normalizer.nfc")


def of_file(read: spec.Spec, settings: Settings, named_tokens: Set[str]) -> dict[str, str]:
    """`named_tokens` are those of `conventions.NAMED_TOKENS` that the file has."""
    return dict(
        [
            *_newer_than_reference(settings),
            *_in_splitting(read),
            *_in_added_tokens(read),
            *_undecided_markers(read, settings, named_tokens),
            *_in_model(read),
        ]
    )


def text_patterns(read: spec.Spec) -> list[str]:
    """Patterns for `re` that find the texts in a file's corners, where the text alone tells."""
    patterns = {
        "new characters": [f"[{spell(decode(_NEW_IN_UNICODE_16))}]"],
        "long s": ["'ſ"],
        "typed marker": [MARKER],
        "only spaces": [r"\A +\Z"],
        "overlapping tokens": (re.escape(both) for _, _, both in _overlaps(read)),
    }
    return [each for name in read.provenance.corners for each in patterns.get(name, ())]


def _newer_than_reference(settings: Settings) -> Iterator[Corner]:
    newer = [f"the key {key}" for key in _LATER_KEYS if key in settings]
    kind, pre = settings.text("model", ""), settings.text("pre", "")
    if kind == "whitespace" or (kind == "gpt2" and pre in pre_rules.LATER_NAMES):
        newer.insert(0, f"the rule {quote(pre)}")
    if newer:
        message = f"{REFERENCE} does not know {newer[0]}, so tokweb's reading of it is unchecked."
        yield "newer than the reference", message


def _in_splitting(read: spec.Spec) -> Iterator[Corner]:
    patterns = "".join(s.pattern.source for s in read.pre_tokenizers if isinstance(s, spec.Split))
    if r"\p{" in patterns or spec.ByteLevel() in read.pre_tokenizers:
        message = "llama.cpp has Unicode 15.1, and may cut text otherwise at newer characters."
        yield "new characters", message
    if "(?i:" in patterns:
        yield "long s", """llama.cpp does not take "'ſ" for the contraction "'s"."""


def _in_added_tokens(read: spec.Spec) -> Iterator[Corner]:
    """llama.cpp looks for one token after another, the longest first, and not from the left."""
    if overlap := next(_overlaps(read), None):
        first, second = map(quote, overlap[:2])
        message = f"Where {first} overlaps a following {second}, llama.cpp may take the second."
        yield "overlapping tokens", message
    stripping = next((t.content for t in read.added_tokens if t.lstrip or t.rstrip), None)
    contents = (token.content for token in read.added_tokens)
    spaced = next((text for text in contents if text != text.strip(ASCII_WHITESPACE)), None)
    if stripping and spaced:
        message = (
            f"Where {quote(stripping)} takes the whitespace beside it, llama.cpp may not match "
            f"{quote(spaced)} there."
        )
        yield "stripped tokens", message


def _overlaps(read: spec.Spec) -> Iterator[tuple[str, str, str]]:
    """A token whose end starts another that is no shorter in bytes, that other, and their text."""
    ordered = sorted(token.content for token in read.added_tokens if token.matches_text)
    openings = {text[0] for text in ordered}
    for text in ordered:
        size = len(text.encode())
        for end in (text[at:] for at in range(1, len(text)) if text[at] in openings):
            for at in range(bisect_right(ordered, end), len(ordered)):
                if not (other := ordered[at]).startswith(end):
                    break
                # Either way, a run of one character is cut from the left into its longest tokens.
                if other != text and len(other.encode()) >= size and len({*text, *other}) > 1:
                    yield text, other, text + other[len(end) :]


def _undecided_markers(read: spec.Spec, settings: Settings, named: Set[str]) -> Iterator[Corner]:
    added = {token.content for token in read.added_tokens}
    for found in conventions.fill_in_markers(named, settings):
        if len(found) > 1 and not added.issuperset(found):
            listed = " and ".join(map(quote, found))
            yield (
                "fill-in markers",
                f"llama.cpp matches one of {listed} whole, and does not say which.",
            )


def _in_model(read: spec.Spec) -> Iterator[Corner]:
    model = read.model
    if isinstance(model, spec.WordPiece) and not is_byte_level(read):
        yield "typed marker", f"llama.cpp takes a typed {MARKER} for the start of a word."
    lacks_bytes = is_byte_level(read) and pre_rules.cut_at_missing_bytes(
        getattr(model, "vocab", {})
    )
    if lacks_bytes and getattr(model, "ignore_merges", False):
        message = "Beside a byte that has no token, llama.cpp does not look a word up whole."
        yield "missing bytes", message
    for stage in read.normalizers:
        if not isinstance(stage, spec.SentencePieceNormalizer):
            continue
        if stage.remove_extra_whitespaces and not stage.charsmap:
            yield "typed marker", f"llama.cpp keeps a typed {MARKER} at the end of a text."
        if stage.add_dummy_prefix and not stage.remove_extra_whitespaces:
            yield "only spaces", "llama.cpp puts no marker before a text that is all spaces."
