"""The report's tables, one for each thing measured."""

from collections.abc import Callable, Iterator, Sequence

from scripts.benchmark.jobs import AGAINST, BARE_PYODIDE, BROWSER_PEERS, CPYTHON_PEERS, TOKWEB
from scripts.benchmark.markdown import (
    ABSENT,
    WRONG,
    megabytes,
    milliseconds,
    table,
    task_length,
    times,
    title,
)
from scripts.benchmark.samples import Sample, Samples, divide, measured

_BROWSER_STEPS = {"cold": "cold", "again": "the same text again", "edited": "after a small edit"}
_STARTS = {
    "return": "Return visit",
    "first": "First visit, from loopback",
    "slow": "First visit, at 20 Mbit/s with gzip",
    "stored": "Return visit, with SigLIP 2 stored",
    "heap": "Its heap, with the English text",
}
_OTHER_COLUMNS = ["The other checkout", "tokweb over the other"]


def tables(samples: Samples) -> Iterator[str]:
    if browser := samples.where(section="browser"):
        for step, heading in _BROWSER_STEPS.items():
            yield f"## In Chromium, {heading}\n\n{encoding(browser, step, BROWSER_PEERS)}"
        yield f"## In Chromium, load\n\n{loading(browser, BROWSER_PEERS)}"
    if cpython := samples.where(section="cpython"):
        yield f"## On CPython, cold\n\n{encoding(cpython, 'cold', CPYTHON_PEERS)}"
        yield f"## On CPython, load\n\n{loading(cpython, CPYTHON_PEERS)}"
    if with_offsets := Samples(s for s in samples.having("offsets") if s.section != "round-trip"):
        for (peer,), own in with_offsets.by("peer").items():
            yield f"## Ids and offsets, against ids alone: {title(peer)}\n\n{offsets(own)}"
    if scaled := samples.where(section="scaling"):
        yield f"## Ten times the input\n\n{scaling(scaled)}"
    for sample in samples.where(section="memory").having("loaded"):
        yield f"## The page's heap\n\n{heap(sample)}"
    if keystrokes := samples.where(section="keystroke").having("keystroke"):
        yield f"## From a keystroke to painted tokens, short text\n\n{typing(keystrokes)}"
    for sample in samples.where(section="blocking").having("typing"):
        rows = [[step.capitalize(), task_length(time)] for step, time in sample.figures.items()]
        content = table([title(sample.tokenizer), "Longest task"], rows, labels=1)
        yield f"## The main thread, long text\n\n{content}"
    if visits := samples.where(section="starts"):
        yield f"## From navigation to first ids\n\n{starts(visits)}"
    if trips := samples.where(section="round-trip").having("verdict"):
        content = round_trips(trips, samples.where(section="round-trip").having("offsets"))
        yield f"## From a long text's ids to the round trip's verdict\n\n{content}"


def starts(samples: Samples) -> str:
    against = bool(samples.where(peer=AGAINST))
    rows = []
    for step, heading in _STARTS.items():
        if own := samples.where(peer=TOKWEB).having(step):
            spell = megabytes if step == "heap" else milliseconds
            row = [heading, str(len(own)), spell(own.median(step)) + _mark(own)]
            rows.append(row + (_beside_other(samples, step, spell) if against else []))
    if bare := samples.where(peer=BARE_PYODIDE).having("first"):
        row = [title(BARE_PYODIDE), str(len(bare)), milliseconds(bare.median("first"))]
        rows.append(row + [""] * 2 * against)
    return table(["Visit", "Runs", title(TOKWEB), *_OTHER_COLUMNS * against], rows, labels=1)


def round_trips(on_page: Samples, in_pyodide: Samples) -> str:
    against = bool(on_page.where(peer=AGAINST))
    rows = []
    for (name,), group in on_page.by("tokenizer").items():
        verdict, engine = (
            group.where(peer=TOKWEB).median("verdict"),
            in_pyodide.where(tokenizer=name),
        )
        aligned = sum(measured(map(engine.median, ("cold", "offsets")))) or None
        row = [title(name), milliseconds(aligned), times(divide(verdict, aligned))]
        row += [milliseconds(verdict), *(_beside_other(group, "verdict", milliseconds) * against)]
        rows.append(row)
    header = ["Tokenizer", "Cold ids with offsets", "Verdict over that", "Verdict"]
    return table([*header, *_OTHER_COLUMNS * against], rows, labels=1)


def _beside_other(samples: Samples, step: str, spell: Callable[[float | None], str]) -> list[str]:
    """The entries for `_OTHER_COLUMNS`."""
    own, other = (samples.where(peer=peer).median(step) for peer in (TOKWEB, AGAINST))
    return [spell(other), times(divide(own, other))]


def encoding(samples: Samples, step: str, peers: Sequence[str]) -> str:
    peers = [peer for peer in peers if samples.where(peer=peer)]
    rows = [[*map(title, key), *_times(cell, step, peers)] for key, cell in samples.cells().items()]
    if len(rows) > 1 and TOKWEB in peers and len(peers) > 1:
        means = [
            times(samples.mean_speedup(step, peer)) + _mark(samples.where(peer=peer))
            for peer in peers[1:]
        ]
        rows.append(["Geometric mean", "", "", "", *means])
    return table(["Tokenizer", "Text", "Runs", *map(title, peers)], rows, labels=2)


def loading(samples: Samples, peers: Sequence[str]) -> str:
    peers = [peer for peer in peers if samples.where(peer=peer)]
    groups = samples.by("tokenizer").items()
    rows = [[title(name), *_times(group, "load", peers)] for (name,), group in groups]
    return table(["Tokenizer", "Runs", *map(title, peers)], rows, labels=1)


def offsets(samples: Samples) -> str:
    texts = [text for (text,) in samples.by("text")]
    rows = []
    for (name,), group in samples.by("tokenizer").items():
        cells = [group.where(text=text) for text in texts]
        rows.append([title(name), *(times(cell.offsets_cost()) + _mark(cell) for cell in cells)])
    return table(["Tokenizer", *map(title, texts)], rows, labels=1)


def scaling(samples: Samples) -> str:
    def growth(cell: Samples) -> str:
        if cell.failed:
            return "failed"
        small, large = (milliseconds(cell.median(step)) for step in ("small", "large"))
        return f"{small} to {large} ({times(cell.ratio('large', 'small'))}){_mark(cell)}"

    shapes = [shape for (shape,) in samples.by("text")]
    rows = [
        [title(name), *(growth(group.where(text=shape)) for shape in shapes)]
        for (name,), group in samples.by("tokenizer").items()
    ]
    return table(["Tokenizer", *map(title, shapes)], rows, labels=1)


def heap(sample: Sample) -> str:
    """Every fifth swap ends a turn of the five tokenizers."""
    (_, first), *swaps = sample.figures.items()
    rows = [["SigLIP 2 and the English text", megabytes(first) + _mark(Samples([sample]))]]
    rows += [[f"After {step}", megabytes(size)] for step, size in swaps[4::5]]
    return table(["State", "Heap"], rows, labels=1)


def typing(samples: Samples) -> str:
    rows = []
    for (name,), keys in samples.by("tokenizer").items():
        slowest = max(key.figures["keystroke"] for key in keys)
        usual = milliseconds(keys.median("keystroke")) + _mark(keys)
        rows.append([title(name), str(len(keys)), usual, milliseconds(slowest)])
    return table(["Tokenizer", "Keys", "Median", "Slowest"], rows, labels=1)


def _times(samples: Samples, step: str, peers: Sequence[str]) -> list[str]:
    """The number of runs, then each peer's time and how many times as fast tokweb is."""
    entries = [str(len(samples.where(peer=peers[0])))]
    for peer in peers:
        own, ratio = samples.where(peer=peer), samples.speedup(step, peer)
        entry = milliseconds(own.median(step))
        if ratio and peer != TOKWEB:
            entry += f" ({times(ratio)})"
        if own.failed:
            entry = "failed" if entry == ABSENT else f"{entry}, some failed"
        entries.append(entry + _mark(own))
    return entries


def _mark(samples: Samples) -> str:
    return f" {WRONG}" if samples.wrong else ""
