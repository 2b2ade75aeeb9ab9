"""The speed that tokweb aims for, and the figure reached for each aim."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from scripts.benchmark.jobs import BARE_PYODIDE, JAVASCRIPT, REFERENCE, TOKWEB
from scripts.benchmark.markdown import megabytes, milliseconds, task_length, times, title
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


# An aim, the samples it rests on, and its figures by place. The worst one counts.
_Figures = tuple[_Aim, Samples, Mapping[tuple[str, ...], float | None]]


def targets(samples: Samples, *, full_size: bool) -> list[Target]:
    """Those that the samples have a figure for."""
    found = []
    for aim, basis, figures in (*_in_chromium(samples), *_engine(samples), *_page(samples)):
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


def _in_chromium(samples: Samples) -> Iterator[_Figures]:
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


def _engine(samples: Samples) -> Iterator[_Figures]:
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


def _page(samples: Samples) -> Iterator[_Figures]:
    memory = samples.where(section="memory")
    first, last = memory.median("loaded"), memory.median("20 swaps")
    aim = _Aim("Heap with SigLIP 2 and the English text", "at most", 450e6, 1, megabytes)
    yield aim, memory, {(): first}
    aim = _Aim("Growth of that heap in 20 swaps", "at most", 0, 1, megabytes)
    yield aim, memory, {(): last - first if first and last else None}

    keys = samples.where(section="keystroke")
    aim = _Aim("Keystroke to painted tokens, worst median", "under", 0.05, 5, milliseconds)
    yield aim, keys, {key: each.median("keystroke") for key, each in keys.by("tokenizer").items()}

    blocking = samples.where(section="blocking")
    tasks = [seconds for sample in blocking for seconds in sample.figures.values()]
    aim = _Aim("Longest main-thread task, long text", "at most", 0.1, 1, task_length)
    yield aim, blocking, {(): max(tasks, default=None)}

    starts = samples.where(section="start")
    speed = starts.speedup("start", BARE_PYODIDE)
    aim = _Aim("Navigation to first ids, against a bare Pyodide start", "at most", 1.4, 1)
    yield aim, starts, {(): 1 / speed if speed else None}
