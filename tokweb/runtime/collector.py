"""Pausing the cycle collector, and leaving it afterwards just as the host program had it."""

import gc


class collector_paused:
    """For work that makes many containers and no cycle: scanning them can double its time."""

    __slots__ = ("_was_enabled",)

    def __enter__(self) -> None:
        # Whoever turned it off turns it on again, so overlapping threads cannot leave it off.
        self._was_enabled = gc.isenabled()
        if self._was_enabled:
            gc.disable()

    def __exit__(self, *_: object) -> None:
        if self._was_enabled:
            gc.enable()
