"""Spec patterns and character sets as compiled regexes."""

from functools import cache

from tokweb import spec
from tokweb.unicode import classes
from tokweb.unicode.regex import Regex, compile_pattern, one_of


def compiled(pattern: spec.Pattern) -> Regex:
    return compile_pattern(pattern.source, pattern.dialect)


@cache
def any_of(set_name: str) -> Regex:
    """Matches one character of a set in `unicode.classes`."""
    return one_of(classes.ranges(set_name))


def replace(description: spec.Replace, text: str) -> str:
    pattern = description.pattern
    if pattern.dialect == "literal" and pattern.source:
        return text.replace(pattern.source, description.content)
    return compiled(pattern).replace(text, description.content)
