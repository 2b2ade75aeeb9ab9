"""How soon the page answers, and how much memory its Python takes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import Browser

from scripts.benchmark import chromium, corpus, reference
from scripts.benchmark.checkouts import add_sites
from scripts.benchmark.errors import TrialError
from scripts.benchmark.jobs import BARE_PYODIDE, TOKWEB
from scripts.benchmark.options import Options
from scripts.benchmark.rounds import announced
from scripts.benchmark.samples import Sample
from scripts.benchmark.slow_line import served_slowly
from scripts.benchmark.visit import Visit, first_visit
from scripts.benchmark.workspace import TOKENIZERS, add_text, add_tokenizer
from tests.support.browser import serve

_STARTS = 3
_SWAPS = 20
_SHORT_TEXT_BYTES = 10_000
_TYPED = "a quick zorbling "
_IDS_SHOWN = 2000


@dataclass(frozen=True, slots=True)
class Site:
    browser: Browser
    url: str
    workspace: Path
    options: Options

    def starts(self) -> Iterator[Sample]:
        """From navigation to first ids, with the checkouts taking turns to go first."""
        checkouts = self.options.checkouts
        with served_slowly(self.workspace / "sites") as slow_url:
            for turn in range(self.options.repeat or _STARTS):
                for peer in checkouts[:: -1 if turn % 2 else 1]:
                    names = ("starts", "example", "sample", peer)
                    yield from self._visit(names, self._comings_back, turn == 0)
                    yield from self._visit(names, _start, "slow", url=f"{slow_url}{peer}/")
                bare = ("starts", "example", "sample", BARE_PYODIDE)
                yield from self._visit(bare, _start, "first", url=f"{self.url}bare.html")

    def round_trips(self) -> Iterator[Sample]:
        """From the long text's ids to the round trip's verdict and first changes."""
        for _ in range(self.options.repeat or 1):
            for name in lossy_tokenizers(self.options):
                for peer in self.options.checkouts:
                    yield from self._visit(("round-trip", name, "english", peer), self._trip, name)

    def latency(self) -> Iterator[Sample]:
        for name in self._tokenizers():
            yield from self._visit(("keystroke", name, "english", TOKWEB), self._keystrokes, name)
        for name in self._tokenizers()[:1]:
            yield from self._visit(("blocking", name, "english", TOKWEB), self._long_text, name)

    def memory(self) -> Iterator[Sample]:
        yield from self._visit(("memory", "siglip2", "english", TOKWEB), self._swaps)

    def _visit(
        self,
        names: tuple[str, str, str, str],
        act: Callable[..., Iterator[Sample]],
        *more: object,
        url: str | None = None,
    ) -> Iterator[Sample]:
        try:
            with first_visit(self.browser, url or f"{self.url}sites/{names[3]}/") as visit:
                yield from map(announced, act(visit, partial(Sample, *names), *more))
        except TrialError as error:
            yield announced(Sample(*names, error=str(error)))

    def _comings_back(self, visit: Visit, sample: partial[Sample], weigh: bool) -> Iterator[Sample]:
        """A first visit, a return, and a return to a large tokenizer; with `weigh`, its heap."""
        yield from _start(visit, sample, "first")
        visit.come_back()
        yield from _start(visit, sample, "return")
        if "siglip2" not in self.options.tokenizers:
            return
        visit.wait()
        visit.open("tokenizer-file", self._tokenizer("siglip2"))
        ids = visit.ids()
        visit.come_back()
        seconds = visit.figure("firstIds")
        yield sample({"stored": seconds}, () if visit.ids() == ids else ("stored",))
        if weigh:
            visit.wait()
            visit.open("text-file", self._text(self.options.size))
            yield sample({"heap": visit.heap()})

    def _trip(self, visit: Visit, sample: partial[Sample], name: str) -> Iterator[Sample]:
        self._open(visit, name, self.options.size)
        yield sample({"verdict": visit.figure("roundTrip")})

    def _keystrokes(self, visit: Visit, sample: partial[Sample], name: str) -> Iterator[Sample]:
        """Each key comes once the page is at rest, and changes the tokens in view."""
        size = min(self.options.size, _SHORT_TEXT_BYTES)
        self._open(visit, name, size)
        visit.put_caret_at_start()
        times = []
        for key in _TYPED:
            visit.page.keyboard.press(key)
            times.append(visit.figure("keystroke"))
            visit.wait()
        right = self._shows(visit, name, _TYPED + corpus.text("english", size))
        wrong = () if right else ("keystroke",)
        yield from (sample({"keystroke": seconds}, wrong) for seconds in times)

    def _long_text(self, visit: Visit, sample: partial[Sample], name: str) -> Iterator[Sample]:
        self._open(visit, name, 1)
        text = corpus.text("english", self.options.size)
        visit.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        visit.put_caret_at_start()
        visit.longest_task()
        actions: dict[str, Callable[[], None]] = {
            "pasting": lambda: visit.press("ControlOrMeta+v"),
            "opening a file": lambda: visit.open("text-file", self._text(self.options.size)),
            "typing": lambda: visit.press("a"),
        }
        figures = {}
        for step, action in actions.items():
            action()
            # It comes only if the tokens were drawn anew after a key.
            if step != "opening a file":
                visit.figure("keystroke")
            figures[step] = visit.longest_task()
        yield sample(figures)

    def _swaps(self, visit: Visit, sample: partial[Sample]) -> Iterator[Sample]:
        """WebAssembly memory never shrinks, so each figure is the peak so far."""
        self._open(visit, "siglip2", self.options.size)
        figures: dict[str, float] = {"loaded": visit.heap()}
        right = self._shows(visit, "siglip2", corpus.text("english", self.options.size))
        # A new worker would start with a new heap, and hide a leak.
        workers = visit.page.workers
        others = [name for name in TOKENIZERS if name != "siglip2"]
        for count, name in enumerate(islice(cycle([*others, "siglip2"]), _SWAPS), start=1):
            visit.open("tokenizer-file", self._tokenizer(name))
            figures[f"{count} swaps"] = visit.heap()
        if visit.page.workers != workers:
            raise TrialError("the page restarted Python during the swaps")
        yield sample(figures, () if right else ("loaded",))

    def _shows(self, visit: Visit, name: str, text: str) -> bool:
        expected = reference.page_ids(self._tokenizer(name), text)
        return visit.token_count() == len(expected) and visit.ids() == expected[:_IDS_SHOWN]

    def _open(self, visit: Visit, name: str, size: int) -> None:
        visit.wait()
        visit.open("tokenizer-file", self._tokenizer(name))
        visit.open("text-file", self._text(size))

    def _tokenizers(self) -> list[str]:
        return [name for name in self.options.tokenizers if name in TOKENIZERS]

    def _tokenizer(self, name: str) -> Path:
        return self.workspace / add_tokenizer(self.workspace, name)

    def _text(self, size: int) -> Path:
        return self.workspace / add_text(self.workspace, corpus.text("english", size))


@contextmanager
def served(browser: Browser, workspace: Path, options: Options) -> Iterator[Site]:
    chromium.add_pages(workspace)
    add_sites(workspace)
    with serve(workspace) as url:
        yield Site(browser, url, workspace, options)


def lossy_tokenizers(options: Options) -> list[str]:
    """Those of the chosen tokenizers whose round trip has many changes to find."""
    return [name for name in options.tokenizers if name in ("bert", "xlmr")]


def _start(visit: Visit, sample: partial[Sample], step: str) -> Iterator[Sample]:
    yield sample({step: visit.figure("firstIds")})
