"""The speed that tokweb aims for, and the figure reached for each aim."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from scripts.benchmark.jobs import JAVASCRIPT, REFERENCE, TOKWEB
from scripts.benchmark.markdown import times, title
from scripts.benchmark.samples import Samples

_COMPARISONS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


@dataclass(frozen=True, slots=True)
class Target:
    name: str
    goal: str
    reached: str
    verdict: str


@dataclass(frozen=True, slots=True)
class _Aim:
    name: str
    comparison: str
    limit: float
    cells: int
    """How many cells a full run rests it on."""
    spell: Callable[[float], str] = times


def targets(samples: Samples, *, full_size: bool) -> list[Target]:
    """Those that the samples have a figure for."""
    found = []
    for aim, basis, figures in _figures(samples):
        known = {key: figure for key, figure in figures.items() if figure is not None}
        if not known:
            continue
        worst = (min if aim.comparison == "at least" else max)(known, key=known.__getitem__)
        place = f" ({', '.join(map(title, worst))})" if worst else ""
        goal = f"{aim.comparison} {aim.spell(aim.limit)}"
        verdict = _verdict(aim, known[worst], basis, full_size)
        found.append(Target(aim.name, goal, aim.spell(known[worst]) + place, verdict))
    return found


def _verdict(aim: _Aim, figure: float, basis: Samples, full_size: bool) -> str:
    own = basis.where(peer=TOKWEB)
    if own.wrong or own.failed:
        return "void: tokweb gave wrong ids" if own.wrong else "void: tokweb failed"
    verdict = "met" if _COMPARISONS[aim.comparison](figure, aim.limit) else "missed"
    complete = full_size and len(basis.cells()) == aim.cells and not basis.failed
    return verdict if complete else f"{verdict} (partial run)"


def _figures(
    samples: Samples,
) -> Iterator[tuple[_Aim, Samples, Mapping[tuple[str, ...], float | None]]]:
    """Each aim, the samples it rests on, and its figures by place. The worst one counts."""
    browser = Samples(s for s in samples.where(section="browser") if s.peer in (TOKWEB, JAVASCRIPT))
    against = f"Chromium, speed against {title(JAVASCRIPT)}"
    for step, name, limit in (
        ("cold", "cold", 2.5),
        ("again", "the same text again", 10),
        ("edited", "after a small edit", 10),
    ):
        aim = _Aim(f"{against}: {name}, geometric mean", "at least", limit, 20)
        yield aim, browser, {(): browser.mean_speedup(step, JAVASCRIPT)}
    cold = {key: cell.speedup("cold", JAVASCRIPT) for key, cell in browser.cells().items()}
    yield _Aim(f"{against}: cold, worst cell", "at least", 1, 20), browser, cold
    headline = browser.where(tokenizer="gpt2", text="english")
    aim = _Aim(f"{against}: cold, GPT-2 on English", "at least", 2, 1)
    yield aim, headline, {(): headline.speedup("cold", JAVASCRIPT)}
    loads = {key: each.speedup("load", JAVASCRIPT) for key, each in browser.by("tokenizer").items()}
    yield _Aim(f"{against}: load, worst file", "at least", 1, 20), browser, loads

    cpython = Samples(
        sample
        for sample in samples.where(section="cpython")
        if sample.text in ("english", "code") and sample.peer in (TOKWEB, REFERENCE)
    )
    name = f"CPython, speed against {title(REFERENCE)}: cold, English and code, geometric mean"
    yield _Aim(name, "at least", 1, 10), cpython, {(): cpython.mean_speedup("cold", REFERENCE)}

    offsets = samples.having("offsets")
    costs = {key: cell.offsets_cost() for key, cell in offsets.cells().items()}
    yield _Aim("Ids and offsets against ids alone, worst cell", "at most", 4, 20), offsets, costs

    scaling = samples.where(section="scaling")
    growth = {key: cell.ratio("large", "small") for key, cell in scaling.cells().items()}
    yield _Aim("Time for ten times the input, worst cell", "at most", 15, 24), scaling, growth
