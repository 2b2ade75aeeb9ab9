"""The reference's character classes, which come from several versions of Unicode.

| Name | Used by | Unicode |
|---|---|---|
| `whitespace` | every stage that splits or strips at whitespace | |
| `word` | the Whitespace pre-tokenizer, `single_word` | 16.0 |
| `numeric` | Digits | 17.0 |
| `punctuation` | Punctuation, BertPreTokenizer | 8.0 |
| `control` | what BertNormalizer's `clean_text` deletes | 8.0 |
| `nonspacing_mark` | what BertNormalizer's `strip_accents` deletes after NFD | 8.0 |
| `combining_mark` | StripAccents | 9.0 |
| `cjk` | what BertNormalizer puts spaces around | |
"""

from bisect import bisect_right
from functools import cache

from tokweb.unicode.codepoints import Ranges, decode, spell_for_oniguruma

WHITESPACE = (
    "\t\n\x0b\x0c\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009"
    "\u200a\u2028\u2029\u202f\u205f\u3000"
)
ASCII_WHITESPACE = WHITESPACE[:6]


@cache
def ranges(name: str) -> Ranges:
    """The class as sorted, inclusive ranges of code points."""
    from tokweb.unicode.tables import CLASSES

    return decode(CLASSES[name])


def contains(name: str, char: str) -> bool:
    return bisect_right(_bounds(name), ord(char)) % 2 == 1


@cache
def _bounds(name: str) -> list[int]:
    """Where membership flips. Plain ints compare much faster than ranges."""
    return [bound for first, last in ranges(name) for bound in (first, last + 1)]


@cache
def bracket(name: str) -> str:
    """The class as the inside of `[...]`, in Oniguruma's syntax."""
    return spell_for_oniguruma(ranges(name))
