"""Counts, lists and users' text inside a sentence, safe to print in a terminal."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")

_LISTED = 12
_EXAMPLES = 5
_CONTEXT = 4
# These could move the cursor, start an escape sequence or reorder a line.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def quoted(text: str, limit: int = 60) -> str:
    """`text` in quotes and cut short, with whatever a terminal would act on or hide escaped."""
    return repr(text) if len(text) <= limit else repr(text[:limit]) + "..."


def escaped(text: str) -> str:
    """Like `quoted`, for text inside a sentence."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    """`text` with whatever could steer a terminal escaped. Line ends and tabs stay."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def written(setting: object) -> str:
    """A component's setting. Unlike `quoted`, this does not double the backslashes of a regex."""
    return f'"{escaped(setting)}"' if isinstance(setting, str) else str(setting)


def counted(count: int, noun: str) -> str:
    """Such as `1 token` and `2,000 tokens`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(items: Sequence[Item], write: Callable[[Item], str]) -> list[str]:
    """A line for each of the first items, and one that counts the rest."""
    rest = [f"... and {len(items) - _LISTED:,} more"] if len(items) > _LISTED else []
    return [*map(write, items[:_LISTED]), *rest]


def examples(items: Sequence[Item], write: Callable[[Item], str] = str) -> str:
    """Like `first_few`, for a list inside a sentence."""
    rest = f" and {len(items) - _EXAMPLES:,} more" if len(items) > _EXAMPLES else ""
    return ", ".join(map(write, items[:_EXAMPLES])) + rest


def around(ids: Sequence[int], tokens: Sequence[str | None], index: int) -> str:
    """The ids near `index` with their tokens, as in `... 5:'a' >>6:'b'<< 7:'c'`."""
    start, stop = max(index - _CONTEXT, 0), index + _CONTEXT + 1
    items = [
        f"{id}:{'?' if token is None else quoted(token)}"
        for id, token in zip(ids[start:stop], tokens[start:stop], strict=True)
    ]
    at = index - start
    items[at : at + 1] = [f">>{items[at] if index < len(ids) else 'end'}<<"]
    return " ".join(["..."] * (start > 0) + items + ["..."] * (stop < len(ids)))
