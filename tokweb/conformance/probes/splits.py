"""Where the text is cut into words: each class of character, each branch, each count."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from tokweb import spec
from tokweb.conformance.probes import characters, patterns
from tokweb.conformance.probes.material import Material
from tokweb.conformance.probes.probe import Probe, few_of_each, in_each
from tokweb.unicode.translation import LazyTable

# A character's class shows in how its neighbours are cut: `'s` is a token after a letter but not
# after a sign, a digit moves the groups of three, and whitespace takes the spaces before it.
_TELLING = "a{}b {}'s {}1234  {}.\n{}Th"
_PIECES = ("a", "the", "T", "1", "20", " ", "\n", "\r", "\t", ".", "'", "/", "é", "中", "\u0301")
_CONTRACTIONS = ("s", "t", "re", "ve", "m", "ll", "d", "n", "em", "")
_DIGITS = ("1234567890123", "2000000000100", "١٢٣٤٥٦٧", "１２３４５", "१२३४५", "1²3½5Ⅷ7", "𝟏2𝟑45")
_FEW_RANGES = 24
_LONGEST_WORD = 600


def probes(material: Material) -> Iterator[Probe]:
    telling = [_TELLING]
    first = map(chr, range(0x100))
    yield Probe("each of the first 256 characters", in_each(telling, first), 64)
    kinds = [char for char in material.kinds.samples() if char > "\xff"]
    yield Probe("each class of character", in_each(telling, kinds), 190)
    yield Probe("characters of recent Unicode versions", in_each(telling, characters.RECENT), 30)
    # A table that was copied by hand, or from an old Unicode, is wrong for whole blocks.
    rows = in_each(["a{}b{}'s"], material.kinds.one_for_each_row())
    yield Probe("each row of the code charts", rows, 80, width=640)
    listed = [characters.reference_class("cjk"), *material.pattern_classes]
    edges = [
        c for chars in listed if len(chars) <= 2 * _FEW_RANGES for c in characters.edges(chars)
    ]
    edges = [char for char in edges if char > "\xff"]
    yield Probe("the ends of a class's ranges", in_each(telling, edges), 30)

    yield Probe("each branch of a split pattern", list(_branches(material)), 80)
    yield Probe("contractions", list(_contractions(material)), 30)
    numbers = [digits[:size] for digits in _DIGITS for size in range(1, len(digits) + 1)]
    yield Probe("runs of digits", in_each(("{}", "a{}b", "-{}.{}"), numbers), 25)
    triples = map("".join, product(_PIECES, repeat=3))
    yield Probe("each three classes in a row", list(triples), 90)
    yield from _tokens_across_classes(material)
    lengths = [
        size
        for stage in material.spec.pre_tokenizers
        if isinstance(stage, spec.FixedLength) and stage.length < _LONGEST_WORD
        for size in (stage.length, stage.length + 1, 2 * stage.length + 1)
    ]
    fixed = [(unit * size)[:size] for size in lengths for unit in ("the", "é", "😀a", "e\u0301")]
    yield Probe("pieces of a fixed length", fixed, 12, alone=True)


def _branches(material: Material) -> Iterator[str]:
    for pattern in material.patterns_of(material.spec.pre_tokenizers):
        yield from in_each(("{}", "a{}the", ".{}{}1"), patterns.samples(pattern, 24))


def _contractions(material: Material) -> Iterator[str]:
    """A cut after `'re` shows only in a word, such as `'ready`, that has a token across it."""
    words = [word for word in material.words[:40_000] if word.isascii() and word.isalpha()]
    by_start: dict[str, list[str]] = {}
    for word in words:
        if len(word) > 2:
            by_start.setdefault(word[:1], []).append(word)
            by_start.setdefault(word[:2], []).append(word)
    for ending in _CONTRACTIONS:
        for cased in dict.fromkeys((ending, ending.upper(), ending.capitalize())):
            yield from in_each(("it'{}", "IT'{}", "'{}", "it’{}", "1'{}", ".'{}"), [cased])
            longer = by_start.get(cased, [])
            yield from in_each(("it'{}", "\n'{}", "it’{}"), longer[:3])
            yield from in_each(("it‘{}", "it`{}", "it´{}", "it＇{}"), longer[:1])
    yield from ("it'ſ", "it'ſt", "it'ſ's", "it''s", "it's's", "it`s", "itʼs")


def _tokens_across_classes(material: Material) -> Iterator[Probe]:
    """A cut changes the ids only where a token would have crossed it.

    So these are tokens that together have every two classes side by side that any token has.
    """
    kinds = material.kinds
    by_kind = LazyTable[int](lambda point: chr(kinds.of(chr(point))))
    by_shape: dict[str, str] = {}
    for word in material.words:
        by_shape.setdefault(word.translate(by_kind), word)
    seen: set[tuple[str, str]] = set()
    chosen = []
    for shape in sorted(by_shape, key=len):
        if not seen.issuperset(pairwise(shape)):
            seen.update(pairwise(shape))
            chosen.append(by_shape[shape])
    yield Probe(
        "tokens that join two classes", in_each(("{}", "a{}1", "\n{}"), chosen), 70, width=400
    )

    has_sign = re.compile(r"[\0-\x1f!-/:-@\[-`{-\x7f]").search
    signs = few_of_each(filter(has_sign, material.words), lambda word: (word[0], word[-1]), 1)
    yield Probe("tokens with signs or line ends", signs, 30)
    known = few_of_each(material.known_characters, lambda c: (kinds.of(c), ord(c) >> 8), 1)
    yield Probe("characters that are tokens", in_each(["a{}b {}{}"], known), 30)
