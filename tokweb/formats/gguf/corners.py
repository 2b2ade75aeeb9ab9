"""The rare cases in which llama.cpp may give other ids than the spec that was read from a file."""

from bisect import bisect_right
from collections.abc import Iterator, Set

from tokweb import spec
from tokweb.formats.gguf import conventions, pre_rules
from tokweb.formats.gguf.settings import Settings
from tokweb.formats.node import quote
from tokweb.pipeline.sentencepiece import MARKER
from tokweb.spec.components import is_byte_level
from tokweb.unicode.classes import ASCII_WHITESPACE

REFERENCE = "llama.cpp build 9222"

Corner = tuple[str, str]
"""A name, and a sentence."""

LONG_LINE_BREAKS = (
    "line breaks",
    "llama.cpp may cut a run of line breaks that is no token otherwise.",
)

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
    contents = [token.content for token in read.added_tokens if token.matches_text]
    if pair := _overlapping(contents):
        first, second = map(quote, pair)
        message = f"Where {first} overlaps a following {second}, llama.cpp may take the second."
        yield "overlapping tokens", message
    stripping = next((t.content for t in read.added_tokens if t.lstrip or t.rstrip), None)
    spaced = next((text for text in contents if text != text.strip(ASCII_WHITESPACE)), None)
    if stripping and spaced:
        message = (
            f"Where {quote(stripping)} takes the whitespace beside it, llama.cpp may not match "
            f"{quote(spaced)} there."
        )
        yield "stripped tokens", message


def _overlapping(contents: list[str]) -> tuple[str, str] | None:
    """A token whose end is the start of another that is no shorter in bytes."""
    ordered, openings = sorted(contents), {text[0] for text in contents}
    for text in ordered:
        size = len(text.encode())
        for end in (text[at:] for at in range(1, len(text)) if text[at] in openings):
            for at in range(bisect_right(ordered, end), len(ordered)):
                if not (other := ordered[at]).startswith(end):
                    break
                # Either way, a run of one character is cut from the left into its longest tokens.
                if other != text and len(other.encode()) >= size and len({*text, *other}) > 1:
                    return text, other
    return None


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
