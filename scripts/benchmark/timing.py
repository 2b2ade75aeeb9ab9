"""Timing a call in this process."""

import gc
import time
from collections.abc import Callable
from typing import TypeVar

_Result = TypeVar("_Result")


def cpu_timed(action: Callable[[], _Result]) -> tuple[float, _Result]:
    """The CPU seconds that `action` takes, and its result. Earlier garbage is not charged to it."""
    gc.collect()
    start = time.process_time()
    result = action()
    return time.process_time() - start, result
