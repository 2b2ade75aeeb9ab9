"""Pausing the cycle collector."""

import gc

_MANY_CONTAINERS = 20_000


class collector_paused:
    """For work that makes many containers and no cycle: scanning them can double its time."""

    __slots__ = ("_was_enabled",)

    def __enter__(self) -> None:
        # Whoever turned it off turns it on again, so overlapping threads cannot leave it off.
        self._was_enabled = gc.isenabled()
        if self._was_enabled:
            gc.disable()

    def __exit__(self, *_: object) -> None:
        if not self._was_enabled:
            return
        if gc.get_count()[0] > _MANY_CONTAINERS and not gc.get_freeze_count():
            # This moves them to the oldest generation, where they would end up, without a scan.
            gc.freeze()
            gc.unfreeze()
        gc.enable()
