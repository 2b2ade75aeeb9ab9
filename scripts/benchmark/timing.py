"""The one way to time: the jobs of a comparison take turns, several times over."""

import gc
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from multiprocessing import get_context
from statistics import median
from typing import Any, TypeVar

Result = TypeVar("Result")
Figures = dict[str, float]
"""What one run measured, by step: seconds, or bytes of memory."""

TOKWEB = "tokweb"
PATIENCE_SECONDS = 90


class BenchError(Exception):
    """An input cannot be had, or a job raised, crashed or never answered."""


@dataclass(slots=True)
class Runs:
    """All the runs of one job. A figure that was not measured is None."""

    figures: dict[str, list[float]] = field(default_factory=dict)

    def least(self, step: str = "seconds") -> float | None:
        return min(self.figures.get(step, ()), default=None)

    def median(self, step: str) -> float | None:
        return median(self.figures[step]) if step in self.figures else None


def in_turn(
    jobs: Mapping[str, Callable[[], Figures]], repeat: int, *, may_fail: bool = False
) -> dict[str, Runs]:
    """With `may_fail`, a job other than tokweb's that fails is left without figures."""
    runs, order = {name: Runs() for name in jobs}, list(jobs)
    for _ in range(repeat):
        for name in order.copy():
            try:
                for step, figure in jobs[name]().items():
                    runs[name].figures.setdefault(step, []).append(figure)
            except BenchError as error:
                if name == TOKWEB or not may_fail:
                    raise
                print(f"{name} failed: {error}", file=sys.stderr)
                runs[name] = Runs()
                order.remove(name)  # A time-out would cost minutes in each round.
        # Whoever goes first meets another state of the machine, so they take turns at that too.
        order = order[1:] + order[:1]
    return runs


def cpu_time(action: Callable[..., object], *arguments: Any, **options: Any) -> Figures:
    """The CPU seconds that a call takes. Earlier garbage is not charged to it."""
    gc.collect()
    start = time.process_time()
    _kept_until_timed = action(*arguments, **options)
    return {"seconds": time.process_time() - start}


def in_new_process(function: Callable[..., Result], *arguments: Any) -> Result:
    """So that it inherits no heap and no cache."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
