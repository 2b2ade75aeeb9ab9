"""Named sets of characters, as of Unicode 16.0 whatever the interpreter's version.

A table is a series of `name alias ... = step step ...;` where the hexadecimal steps add up to
the bounds of a `CharSet`.
"""

from functools import cache
from itertools import accumulate
from typing import Literal

from tokweb.unicode.regex.charset import CharSet

Kind = Literal["CATEGORY", "POSIX", "SCRIPT", "BINARY", "BLOCK"]


@cache
def steps_by_name(kind: Kind) -> dict[str, str]:
    table: str
    if kind in ("CATEGORY", "POSIX"):
        from tokweb.unicode.regex.tables import common

        table = getattr(common, kind)
    else:
        from tokweb.unicode.regex.tables import rare

        table = getattr(rare, kind)
    entries = (entry.split("=") for entry in table.split(";")[:-1])
    return {name: steps for names, steps in entries for name in names.split()}


@cache
def named(kind: Kind, name: str) -> CharSet:
    return tuple(accumulate(int(step, 16) for step in steps_by_name(kind)[name].split()))


def loose(name: str) -> str:
    """The spelling that tables use: engines ignore case, spaces, hyphens and underscores."""
    return name.lower().replace(" ", "").replace("-", "").replace("_", "")


def find(name: str, *kinds: Kind) -> CharSet | None:
    """The set that the first of `kinds` knows by this name."""
    if name.isascii():
        name = loose(name)
        for kind in kinds:
            if name in steps_by_name(kind):
                return named(kind, name)
    return None
