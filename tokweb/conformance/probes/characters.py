"""Characters that stand for all the rest, chosen by tokweb's own Unicode tables."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache

from tokweb.conformance.probes.probe import spread
from tokweb.unicode import classes, tables
from tokweb.unicode.codepoints import Ranges, decode
from tokweb.unicode.regex import charset, properties
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.tables import folds

_CATEGORIES = "cc cf cn co ll lm lo lt lu mc me mn nd nl no pc pd pe pf pi po ps sc sk sm so z"
_SURROGATES: CharSet = (0xD800, 0xE000)
_SMALL_KIND = 36
_ROW = 64

NEAR_SPACES = "\x00\x1c\x1d\x1e\x1f\xad\u180e\u200b\u200c\u200d\u2060\u2800\u3164\ufeff\ufffd"
"""Not whitespace, though some languages and regex engines trim them or count them as such."""

RECENT = (
    # Letters, digits, marks, punctuation and symbols, on a line for each version from 9.0 to 17.0.
    "\ua7ae\U0001e900\U0001e950\u08d4\u2e43\U0001f923"
    "\u0860\u9fd6\U00011d50\u1df6\u2e45\u20bf"
    "\u1c90\u0560\U00010d30\u07fd\u2e4e\U0001f970"
    "\ua7ba\U0001e140\u0eba\u0c77\u2e4f\u32ff"
    "\ua7c7\U00030000\U0001fbf0\u1abf\u2e52\U00011938\uab69"
    "\u2c2f\u0870\U00016ac0\u0898\u061d\u0890\ua7f2\U00010781"
    "\U00011f04\U00031350\U00011f50\u0ece\U00011b00\U0001e030\U0001fae8"
    "\U0002ebf0\u2ffc\u31ef"
    "\u1c89\ua7cb\U00010d40\u0897\u1b4e\U0001ccd6\U000105c9\U0001fae9"
    "\ua7ce\u088f\U000323b0\U00011de0\u1acf\U00010ed0\ua7f1\u20c1"
)
"""Where ports that carry the tables of another Unicode version go wrong."""


def category(name: str) -> CharSet:
    return properties.named("CATEGORY", name)


def reference_class(name: str) -> CharSet:
    """One of `unicode.classes`."""
    return _as_set(classes.ranges(name))


def _as_set(ranges: Ranges) -> CharSet:
    return charset.union(*((first, last + 1) for first, last in ranges))


def members(chars: CharSet) -> Iterator[str]:
    """Every character of the set. Surrogates are none."""
    for start, stop in charset.ranges(charset.subtract(chars, _SURROGATES)):
        yield from map(chr, range(start, stop))


def edges(chars: CharSet) -> list[str]:
    """The characters on either side of each end of each range."""
    points = (point for bound in chars for point in (bound - 1, bound))
    return [
        chr(point)
        for point in points
        if 0 <= point < charset.END and not charset.contains(_SURROGATES, point)
    ]


@cache
def other_cases(char: str) -> str:
    """The characters that match this one when case is ignored."""
    return _case_groups().get(char, "").replace(char, "")


@cache
def _case_groups() -> dict[str, str]:
    groups = ("".join(chr(int(n, 16)) for n in group.split(",")) for group in folds.GROUPS.split())
    return {char: group for group in groups for char in group}


def swap_case(text: str) -> str:
    return "".join(other_cases(char)[:1] or char for char in text)


class Kinds:
    """All characters, sorted into kinds. Two are of one kind if no table tells them apart.

    The tables are the general categories, the reference's classes, Unicode 9.0's repertoire, the
    lengths in UTF-8, and `more`: the classes of a tokenizer's own patterns.
    """

    def __init__(self, more: Iterable[CharSet]) -> None:
        sets = [
            *map(category, _CATEGORIES.split()),
            *map(reference_class, tables.CLASSES),
            properties.named("POSIX", "alpha"),
            _as_set(decode(tables.NORMALIZATION["unassigned"])),
            *((0, end) for end in (0x80, 0x800, 0x10000)),
            _SURROGATES,
            *more,
        ]
        # Each set has a bit, which flips at the ends of its ranges.
        flips = {0: 0, charset.END: 0}
        for bit, chars in enumerate(sets):
            for bound in chars:
                flips[bound] = flips.get(bound, 0) ^ 1 << bit
        self._starts = sorted(flips)
        self._kinds: list[int] = []
        numbers: dict[int, int] = {}
        bits = 0
        for start in self._starts[:-1]:
            bits ^= flips[start]
            self._kinds.append(numbers.setdefault(bits, len(numbers)))

    def of(self, char: str) -> int:
        return self._kinds[bisect_right(self._starts, ord(char)) - 1]

    def one_for_each_row(self) -> list[str]:
        """The first of each kind in each row of 64, leaving out the middle of long ranges."""
        found: dict[tuple[int, int], int] = {}
        unused = charset.union(category("cn"), _SURROGATES)
        for kind, start, stop in zip(self._kinds, self._starts, self._starts[1:], strict=False):
            if not charset.contains(unused, start):
                for point in spread(range(start, stop, _ROW), 8):
                    found.setdefault((kind, point // _ROW), point)
        return list(map(chr, found.values()))

    def samples(self) -> list[str]:
        """A few of each kind. A small kind of early characters is where hand-made lists err."""
        ranges: dict[int, list[range]] = {}
        for kind, start, stop in zip(self._kinds, self._starts, self._starts[1:], strict=False):
            if not charset.contains(_SURROGATES, start):
                ranges.setdefault(kind, []).append(range(start, stop))
        points: list[int] = []
        for runs in ranges.values():
            if sum(map(len, runs)) <= _SMALL_KIND and runs[0].start <= 0x3000:
                points += [point for run in runs for point in run]
            else:
                points += [*(run[0] for run in spread(runs, 4)), runs[-1][-1]]
        return [chr(point) for point in sorted(set(points))]
