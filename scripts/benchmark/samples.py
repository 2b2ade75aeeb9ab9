"""Measurements, and the arithmetic on them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import geometric_mean, median

from scripts.benchmark.jobs import TOKWEB, Outcome


@dataclass(frozen=True, slots=True)
class Sample:
    section: str
    tokenizer: str
    text: str
    peer: str
    figures: dict[str, float] = field(default_factory=dict)
    """By step: seconds, or bytes for the page's heap."""
    wrong: tuple[str, ...] = ()
    """The steps whose ids were not the reference's."""
    error: str | None = None


def wrong_steps(outcome: Outcome, expected: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(step for step, ids in expected.items() if outcome.ids.get(step) != ids)


class Samples(list[Sample]):
    """A figure that was not measured is None, and so is all that follows from it."""

    def where(self, **fields: str) -> "Samples":
        return Samples(s for s in self if all(getattr(s, k) == v for k, v in fields.items()))

    def having(self, step: str) -> "Samples":
        return Samples(sample for sample in self if step in sample.figures)

    def by(self, *names: str) -> dict[tuple[str, ...], "Samples"]:
        groups: dict[tuple[str, ...], Samples] = {}
        for sample in self:
            key = tuple(getattr(sample, name) for name in names)
            groups.setdefault(key, Samples()).append(sample)
        return groups

    def cells(self) -> dict[tuple[str, ...], "Samples"]:
        return self.by("tokenizer", "text")

    @property
    def wrong(self) -> bool:
        return any(sample.wrong for sample in self)

    @property
    def failed(self) -> bool:
        return any(sample.error for sample in self)

    def median(self, step: str) -> float | None:
        values = [sample.figures[step] for sample in self.having(step)]
        return median(values) if values else None

    def ratio(self, step: str, other: str) -> float | None:
        return divide(self.median(step), self.median(other))

    def speedup(self, step: str, peer: str) -> float | None:
        """How many times as fast as `peer` tokweb is."""
        return divide(self.where(peer=peer).median(step), self.where(peer=TOKWEB).median(step))

    def mean_speedup(self, step: str, peer: str) -> float | None:
        """The geometric mean over the cells that both have."""
        ratios = measured(cell.speedup(step, peer) for cell in self.cells().values())
        return geometric_mean(ratios) if ratios else None

    def offsets_cost(self) -> float | None:
        """The time for ids and offsets, over the time for ids alone."""
        extra = self.having("offsets").ratio("offsets", "cold")
        return None if extra is None else 1 + extra


def measured(values: Iterable[float | None]) -> list[float]:
    return [value for value in values if value is not None]


def divide(top: float | None, bottom: float | None) -> float | None:
    # A zero is a time below the clock's resolution.
    return top / bottom if top and bottom else None
