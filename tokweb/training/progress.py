"""Telling a person, or a program, how far training has come."""

import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

Report = Callable[[str, int, int | None], None]
"""Takes the name of a stage, how much of it is done, and how much there is, if that is known.

A stage's last report has the two numbers equal.
"""

_SECONDS_BETWEEN_DRAWINGS = 0.2
_BAR_WIDTH = 20


def silent(stage: str, done: int, total: int | None) -> None:
    """Report to nobody."""


def json_lines(stage: str, done: int, total: int | None) -> None:
    """Report as the reference's `progress_format="json"` does."""
    line = {"stage": stage, "current": done, "total": total or 0}
    print(json.dumps(line, separators=(",", ":")), file=sys.stderr)


class Bars:
    """A line for each stage, redrawn after a carriage return. Notebooks honour that too."""

    def __init__(self, stream: TextIO, columns: int) -> None:
        self._stream = stream
        self._columns = columns
        self._stage: str | None = None
        self._line = ""
        self._drawn_at = 0.0

    def report(self, stage: str, done: int, total: int | None) -> None:
        if stage != self._stage:
            self.end_line()
            self._stage = stage
        elif done != total and time.monotonic() - self._drawn_at < _SECONDS_BETWEEN_DRAWINGS:
            return
        if total is None or done > total:
            line = f"{stage:<16}{done:,}"
        else:
            filled = _BAR_WIDTH * done // total if total else _BAR_WIDTH
            line = f"{stage:<16}[{'#' * filled:<{_BAR_WIDTH}}] {done:,} / {total:,}"
        # Spaces cover what is left of a longer line. A line that wrapped could not be redrawn.
        self._line = line.ljust(len(self._line))[: self._columns - 1]
        self._write(f"\r{self._line}")
        self._drawn_at = time.monotonic()

    def end_line(self) -> None:
        if self._line:
            self._write("\n")
            self._line = ""

    def _write(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()


@contextmanager
def display() -> Iterator[Report]:
    """Bars in a notebook or a terminal, and nothing in a pipe or a log file."""
    if _in_notebook():
        # A notebook paints standard error red, as if something had gone wrong.
        bars = Bars(sys.stdout, columns=80)
    elif sys.stderr and sys.stderr.isatty():
        bars = Bars(sys.stderr, shutil.get_terminal_size().columns)
    else:
        yield silent
        return
    try:
        yield bars.report
    finally:
        bars.end_line()


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
