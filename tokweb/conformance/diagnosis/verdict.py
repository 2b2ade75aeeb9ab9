"""The likely mistake behind a wrong answer."""

from collections.abc import Callable
from dataclasses import dataclass

from tokweb.conformance.verification import Stage


@dataclass(frozen=True, slots=True)
class Verdict:
    stage: Stage
    cause: str
    detail: str
    acted_out: Callable[[str], list[int] | None] | None = None
    """For a mistake that tokweb can make on purpose: the ids that it gives for any text."""

    @property
    def key(self) -> tuple[str, ...]:
        """Verdicts with one key are taken for one mistake."""
        return self.stage, self.cause, self.detail if self.acted_out else ""
