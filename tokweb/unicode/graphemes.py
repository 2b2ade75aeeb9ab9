"""Extended grapheme clusters, by Unicode 17.0 (Unicode Standard Annex 29).

The text is first spelled with one ASCII letter for each kind of character, so the rules are a
small pattern that compiles at once.
"""

import re
from collections.abc import Iterator
from functools import cache

from tokweb.unicode.codepoints import Labels, decode, spell_for_oniguruma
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
_OPEN_SYLLABLES = range(0xAC00, 0xD7A4, 28)

_JOINING_PAIR = "rn | p[^rnc] | [^rnc][exkzm] | L[LVOS] | [VO][VT] | [ST]T | RR"
_CLUSTER = """
    (?: rn
      | p*
        (?: L* (?: V+ | OV* | S ) T* | L+ | T+
          | RR
          | P (?: [exk]* zP )*
          | C (?: [xz]* k [xkz]* C )*
          | [^rnc]
        )
        [exkzm]*
      | [rnc]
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
    return map(re.Match.span, _joined_cluster().finditer(translate(text, _KINDS)))


@cache
def oniguruma_source() -> str:
    """A pattern for one cluster, with explicit classes: `\\X` varies with the engine's version."""
    from tokweb.unicode.tables import GRAPHEMES

    ranges = {_LETTERS[name]: decode(table) for name, table in GRAPHEMES.items()}
    ranges[_OPEN_SYLLABLE] = tuple((code, code) for code in _OPEN_SYLLABLES)
    ranges["S"] = tuple((code + 1, code + 27) for code in _OPEN_SYLLABLES)

    def spelled_out(match: re.Match[str]) -> str:
        members = (spell_for_oniguruma(ranges[letter]) for letter in match[0].strip("[^]"))
        return ("[^" if "^" in match[0] else "[") + "".join(members) + "]"

    return re.sub(r"\[\^?\w+\]|\w", spelled_out, "".join(_CLUSTER.split()))


@cache
def _joined_cluster() -> re.Pattern[str]:
    return re.compile(f"(?={_JOINING_PAIR}){_CLUSTER}", re.VERBOSE)


@cache
def _labels() -> Labels:
    from tokweb.unicode.tables import GRAPHEMES

    return Labels(((_LETTERS[name], table) for name, table in GRAPHEMES.items()), _OTHER)


def _kind(code: int) -> str:
    return _OPEN_SYLLABLE if code in _OPEN_SYLLABLES else _labels().of(code)


_KINDS = LazyTable(_kind)
