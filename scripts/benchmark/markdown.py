"""Figures and tables as Markdown. None stands for a figure that could not be measured."""

import math
from collections.abc import Callable, Iterable, Sequence

Spell = Callable[[float | None], str]


def table(header: Sequence[str], rows: Iterable[Sequence[str]], *, labels: int = 1) -> str:
    """The first `labels` columns hold words. The others hold figures, set to the right."""
    rule = ["---" if at < labels else "---:" for at in range(len(header))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def milliseconds(seconds: float | None) -> str:
    return "failed" if seconds is None else f"{_three_digits(seconds * 1000)} ms"


def megabytes(size: float | None) -> str:
    return "failed" if size is None else f"{size / 1e6:,.0f} MB"


def ratio(top: float | None, bottom: float | None) -> str:
    # A zero is a time below the clock's resolution.
    return f"{_three_digits(top / bottom)}×" if top and bottom else "–"


def compared(figures: Iterable[float | None], spell: Spell = milliseconds) -> list[str]:
    """Each figure; after the first, also with its ratio to the first."""
    first, *others = figures
    beside = [spell(each) + (f" ({ratio(each, first)})" if each else "") for each in others]
    return [spell(first), *beside]


def _three_digits(value: float) -> str:
    magnitude = math.floor(math.log10(value)) if value else 2
    return f"{value:,.{max(0, 2 - magnitude)}f}"
