r"""The regular expressions of tokenizer files, run exactly on Python's `re`.

>>> compile_pattern(r" ?\p{L}+").isolate("Hello, world")
['Hello', ',', ' world']

A dialect's parser builds a `tree`, `lowering` rewrites or refuses what `re` would run
differently, `emitter` spells it, and `matcher` runs it.
"""

from functools import lru_cache

from tokweb.spec import Dialect
from tokweb.unicode.codepoints import Ranges
from tokweb.unicode.regex import charset
from tokweb.unicode.regex.dialects import read
from tokweb.unicode.regex.matcher import Regex
from tokweb.unicode.regex.spelling import escape, from_format_2, to_oniguruma
from tokweb.unicode.regex.tree import Chars

__all__ = [
    "Regex",
    "compile_pattern",
    "dialect_differences",
    "escape",
    "from_format_2",
    "one_of",
    "to_oniguruma",
]


@lru_cache(maxsize=128)
def compile_pattern(source: str, dialect: Dialect = "oniguruma") -> Regex:
    """Raises PatternError if the pattern is malformed or has no exact translation."""
    return Regex(read(source, dialect)[0])


def one_of(ranges: Ranges) -> Regex:
    """Matches one character of these ranges, with no pattern to parse."""
    return Regex(Chars(charset.union(*[(first, last + 1) for first, last in ranges])))


def dialect_differences(source: str, dialect: Dialect) -> list[str]:
    """A sentence for each construct in the pattern that other engines read differently."""
    return [str(note) for note in read(source, dialect)[1]]
