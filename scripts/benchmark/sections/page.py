"""How soon the page answers once it is up, and whether its heap grows. Each is one visit."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from statistics import median

import tokenizers

from scripts.benchmark import corpus, markdown, peers
from scripts.benchmark.markdown import milliseconds
from scripts.benchmark.run import Run
from scripts.benchmark.timing import TOKWEB, BenchError
from scripts.benchmark.visit import Visit, first_visit

_TYPED = "a quick zorbling "
_IDS_SHOWN = 2000
Rows = Iterator[list[str]]


def report(run: Run) -> str:
    text = corpus.text("english", run.size)
    # These two lose the most, so their round trips have many changes to find.
    lossy = [name for name in run.tokenizers if name in ("bert", "xlmr")]
    parts: list[tuple[Callable[[Run, Visit, str, str], Rows], list[str]]] = [
        (_keystrokes, run.tokenizers),
        (_round_trip, lossy),
        (_long_tasks, run.tokenizers[:1]),
        (_swaps, run.tokenizers[:1]),
    ]
    rows = []
    with peers.in_chromium(run, [TOKWEB]) as runtime:
        encode = partial(peers.encode, run, runtime, TOKWEB)
        for name in lossy:
            seconds = encode(name, {"with offsets": text})["with offsets"]
            rows.append([name, "Cold ids with offsets", milliseconds(seconds)])
    with run.chromium() as (browser, url):
        for part, names in parts:
            for name in names:
                with first_visit(browser, f"{url}sites/{TOKWEB}/") as visit:
                    visit.wait()
                    visit.open("tokenizer", run.tokenizer_file(name))
                    rows += ([name, *row] for row in part(run, visit, name, text))
    return markdown.table(["Tokenizer", "What", "Figure"], rows, labels=2)


def _keystrokes(run: Run, visit: Visit, name: str, text: str) -> Rows:
    """Each key comes once the page is at rest, and changes the tokens in view."""
    visit.open("text", run.text_file(short := text[:10_000]))
    visit.put_caret_at_start()
    times = []
    for key in _TYPED:
        visit.page.keyboard.press(key)
        times.append(visit.figure("keystroke"))
        visit.wait()
    reference = tokenizers.Tokenizer.from_file(str(run.tokenizer_file(name)))
    if visit.ids() != reference.encode(_TYPED + short).ids[:_IDS_SHOWN]:
        raise BenchError(f"{name}: the page shows wrong ids after typing")
    yield ["A keystroke to painted tokens, median", milliseconds(median(times))]
    yield ["The slowest keystroke", milliseconds(max(times))]


def _round_trip(run: Run, visit: Visit, name: str, text: str) -> Rows:
    visit.open("text", run.text_file(text))
    yield ["Ids to the round trip's verdict", milliseconds(visit.figure("roundTrip"))]


def _long_tasks(run: Run, visit: Visit, name: str, text: str) -> Rows:
    visit.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    visit.put_caret_at_start()
    visit.longest_task()
    for action, key in (("pasting", "ControlOrMeta+v"), ("opening", None), ("typing", "a")):
        if key:
            visit.press(key)
            visit.figure("keystroke")  # It comes only once the tokens were drawn anew.
        else:
            visit.open("text", run.text_file(text))
        seconds = visit.longest_task()
        yield [f"Longest task, {action}", milliseconds(seconds) if seconds else "under 50 ms"]


def _swaps(run: Run, visit: Visit, name: str, text: str) -> Rows:
    visit.open("text", run.text_file(text))
    workers = visit.page.workers
    for count, other in enumerate(islice(cycle(run.tokenizers), 1, 21), start=1):
        visit.open("tokenizer", run.tokenizer_file(other))
        if count % 5 == 0:
            yield [f"Heap after {count} swaps of tokenizer", markdown.megabytes(visit.heap())]
    if visit.page.workers != workers:
        raise BenchError("the page restarted Python during the swaps, which would hide a leak")
