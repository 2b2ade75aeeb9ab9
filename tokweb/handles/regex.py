"""`Regex`, which tells a pattern from a plain string."""

import re

from tokweb import spec
from tokweb.handles import checks
from tokweb.unicode.regex import compile_pattern


class Regex:
    """A regular expression for Split and Replace, in Oniguruma's syntax.

    ```python
    pre_tokenizers.Split(Regex(r"\\p{N}{1,3}"), "isolated")
    ```
    """

    def __init__(self, pattern: str) -> None:
        self._pattern = spec.Pattern(checks.text("pattern", pattern))
        compile_pattern(self._pattern.source, self._pattern.dialect)

    def __repr__(self) -> str:
        return f"Regex({self._pattern.source!r})"


def to_pattern(name: str, value: object) -> spec.Pattern:
    if isinstance(value, Regex):
        return value._pattern
    if not isinstance(value, str):
        hint = ": pass Regex(its .pattern)" if isinstance(value, re.Pattern) else ""
        raise TypeError(f"{name} must be a str or a tokweb.Regex, not {type(value).__name__}{hint}")
    return spec.Pattern(checks.text(name, value), "literal")


def from_pattern(pattern: spec.Pattern) -> str | Regex:
    if pattern.dialect == "literal":
        return pattern.source
    regex = object.__new__(Regex)
    regex._pattern = pattern
    return regex
