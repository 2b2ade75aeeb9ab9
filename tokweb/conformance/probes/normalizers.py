"""What each normalizer changes and nearly changes, and what a port may change unasked."""

from collections.abc import Iterator
from functools import cache

from tokweb import spec
from tokweb.conformance.probes import characters, patterns
from tokweb.conformance.probes.material import Material
from tokweb.conformance.probes.probe import Probe, few_of_each, in_each, spread
from tokweb.errors import EncodeError
from tokweb.unicode import case, forms
from tokweb.unicode.regex import charset, properties

SEQUENCES = (
    # Composing, and the order of marks.
    *("e\u0301", "E\u0301", "a\u0323\u0302", "a\u0302\u0323", "q\u0307\u0323", "\u1e0b\u0323"),
    *("a\u0301\u0301", "a\u034f\u0301", "\u0301\u0323", "=\u0338", "и\u0306", "\u0627\u0653"),
    *("\u0915\u093c", "\u0958", "\u09c7\u09be", "\u0bc6\u0bbe", "\u05d1\u05bc\u05b8", "\u0344"),
    *("\u0628\u0651\u064e", "\u0e19\u0e49\u0e33", "\u0f73", "\u212b", "\u2126", "\U0001d15e"),
    # Hangul and kana.
    *("\u1100\u1161", "\u1100\u1161\u11a8", "\uac00\u11a8", "\uac01", "\ud7a3", "\u3131\u314f"),
    *("か\u3099", "が", "ハ\u309a", "ｶﾞ", "ﾊﾟ", "か\u309b"),
    # Case that depends on its place or on the language, or that changes the length.
    *("ΟΣ", "Σ", "ΟΣΟ", "ος", "İ", "I", "ı", "I\u0307", "ẞ", "ß", "ǅ", "ŉ", "ſ", "ﬁ", "ᾼ", "µ"),
    # Short grapheme clusters, which a charsmap may replace whole.
    *("Ａ\u0301", "ª\u0301", "\xa0\u0301", " \u0301", "™\ufe0f", "²\u0323", "\r\n", "a\u200d"),
    *("\u0600²", "½\u200c", "…\u0301\u0301", "\u2460\u20dd"),
    # Marks and compositions that are newer than Unicode 9.0.
    *("q\u1df6\u0323", "a\u0897\u0323", "a\u07fd\u0301", "a\u1abf\u0334", "ª\u1acf"),
    *("\U00011935\U00011930", "\U000105d2\u0307"),
)

# Go and others normalize in a buffer of 30 marks, and break up a longer run.
_LONG_CLUSTERS = ("a" + "\u0301" * 40, "a" + "\u0301" * 40 + "\u0323", "ª" + "\u0323\u0301" * 70)


def probes(material: Material) -> Iterator[Probe]:
    sequences = in_each(("{}", "a{}b"), (*SEQUENCES, *_LONG_CLUSTERS))
    yield Probe("sequences that normal forms and case change", sequences, 50)
    changed, kept = _changed_and_kept(material)
    places = ["a{}b {}"]
    yield Probe("what the normalizer changes", in_each(places, changed), 110)
    yield Probe("what only other normalizers change", in_each(places, kept), 50)
    # Where both sides end in the unknown token, a wrong normal form does not show.
    words = few_of_each(
        (word for word in spread(material.words, 12_000) if not word.isascii()),
        lambda word: ord(max(word)) >> 4 if max(word) < "\u3400" else ord(max(word)) >> 10,
        1,
    )
    rewritten = [
        other
        for word in (*spread(material.words, 60), *words)
        for other in (forms.normalize("NFD", word), characters.swap_case(word))
        if other != word
    ]
    yield Probe("tokens in another case or form", rewritten, 30)
    matches = [
        text
        for pattern in material.patterns_of(material.spec.normalizers)
        for text in patterns.samples(pattern, 8)
    ]
    around = ("a{}b", "a{}{}b", "a {} b{}c", "a{}\nb")
    yield Probe("what a Replace matches", in_each(around, matches), 20)
    yield Probe("a Replace at the ends", in_each(("{}a", "a{}"), matches), 16, alone=True)
    protected = [
        text
        for stage in material.spec.normalizers
        if isinstance(stage, spec.SentencePieceNormalizer)
        for text in stage.protected
    ]
    yield Probe("what the charsmap must leave", in_each(["a{}\u0301b"], protected), 5)


def _changed_and_kept(material: Material) -> tuple[list[str], list[str]]:
    """Of the characters that some normalizer might change, one for each way of being treated."""
    normalize = material.tok.pipeline.normalizer.normalize
    known = set(material.known_characters)
    changed: dict[object, str] = {}
    kept: dict[object, str] = {}
    try:
        unchanged_around = normalize("a-b").split("-")
    except EncodeError:
        return [], []
    before, after = unchanged_around[0], unchanged_around[-1]
    for char, usual in _candidates():
        try:
            result = normalize(f"a{char}b").removeprefix(before).removesuffix(after)
        except EncodeError:
            continue
        ways = tuple((other == char, other == result) for other in usual)
        kind = material.kinds.of(char), ways, known.issuperset(result), min(len(result), 3)
        if result != char:
            # Characters that are deleted or become a space are usually listed one by one.
            is_listed = result in ("", " ") and (char < "\u0100" or "\u2000" <= char < "\u2070")
            changed.setdefault((kind, ord(char) if is_listed else ord(char) >> 7), char)
        elif any(other != char for other in usual):
            kept.setdefault((kind, ord(char) >> 8), char)
    return list(changed.values()), list(kept.values())


@cache
def _candidates() -> list[tuple[str, tuple[str, ...]]]:
    """Characters that a normalizer might change, each with what the usual ones make of it."""
    candidates = charset.union(
        (0, 0x600),
        (0x1E00, 0x3400),
        (0xF900, 0xF940),
        (0xFA00, 0x10000),
        (0x1D400, 0x1D440),
        (0x1D7C0, 0x1D800),
        (0x1F100, 0x1F260),
        (0x2F800, 0x2F810),
        characters.category("cf"),
        characters.category("m"),
        properties.named("BINARY", "cwcm"),
        charset.of(characters.RECENT),
    )
    return [
        (char, (forms.normalize("NFD", char), forms.normalize("NFKC", char), case.lower(char)))
        for char in characters.members(candidates)
    ]
