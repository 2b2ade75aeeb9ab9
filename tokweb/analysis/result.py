"""What the results share: drawing in a notebook, and safe text for a terminal."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")

LISTED = 12


class Result:
    def _repr_html_(self) -> str:
        from tokweb.notebook.html import render

        return render(self)


def quoted(text: str, limit: int = 60) -> str:
    """`repr` escapes whatever a terminal would act on or hide."""
    return repr(text) if len(text) <= limit else repr(text[:limit]) + "..."


def escaped(text: str) -> str:
    """Like `quoted`, for text inside a sentence."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(items: Sequence[Item], write: Callable[[Item], str]) -> list[str]:
    rest = [f"... and {len(items) - LISTED:,} more"] if len(items) > LISTED else []
    return [*map(write, items[:LISTED]), *rest]
