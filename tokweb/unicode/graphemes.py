"""Extended grapheme clusters, by Unicode 17.0 (Unicode Standard Annex 29).

The text is first spelled with one ASCII letter for each kind of character, so the rules are a
small pattern that compiles at once.
"""

import re
from collections.abc import Iterator
from functools import cache

from tokweb.unicode.codepoints import Labels
from tokweb.unicode.translation import LazyTable, translate

_LETTERS = {
    "CR": "r",
    "LF": "n",
    "Control": "c",
    "Prepend": "p",
    "Extend": "e",
    "Conjunct_Extend": "x",
    "Linker": "k",
    "ZWJ": "z",
    "SpacingMark": "m",
    "Consonant": "C",
    "Extended_Pictographic": "P",
    "Regional_Indicator": "R",
    "L": "L",
    "V": "V",
    "T": "T",
    "Syllable": "S",
}
_OTHER = "o"
_OPEN_SYLLABLE = "O"  # Hangul with no final consonant: LV, where "S" is LVT.

_CLUSTER = """
    # Only a cluster of two or more: a pair that joins must open it.
    (?= rn | p[^rnc] | [^rnc][exkzm] | L[LVOS] | [VO][VT] | [ST]T | RR )
    (?: rn
      | p*
        (?: L* (?: V+ | OV* | S ) T* | L+ | T+
          | RR
          | P (?: [exk]* zP )*
          | C (?: [xz]* k [xkz]* C )*
          | [^rnc]
        )
        [exkzm]*
    )
"""


def graphemes(text: str) -> list[str]:
    """The characters of `text` as a reader sees them."""
    if text.isascii() and "\r\n" not in text:
        return list(text)
    clusters: list[str] = []
    done = 0
    for start, end in joined_spans(text):
        clusters += text[done:start]
        clusters.append(text[start:end])
        done = end
    clusters += text[done:]
    return clusters


def joined_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where `text` has clusters of more than one code point."""
    return map(re.Match.span, _cluster().finditer(translate(text, _KINDS)))


@cache
def _cluster() -> re.Pattern[str]:
    return re.compile(_CLUSTER, re.VERBOSE)


@cache
def _labels() -> Labels:
    from tokweb.unicode.tables import GRAPHEMES

    return Labels(((_LETTERS[name], table) for name, table in GRAPHEMES.items()), _OTHER)


def _kind(code: int) -> str:
    letter = _labels().of(code)
    return _OPEN_SYLLABLE if letter == "S" and (code - 0xAC00) % 28 == 0 else letter


_KINDS = LazyTable(_kind)
