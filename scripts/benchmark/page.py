"""How soon the page answers, and how much memory its Python takes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import Browser

from scripts.benchmark import chromium, corpus, reference
from scripts.benchmark.errors import TrialError
from scripts.benchmark.jobs import BARE_PYODIDE, TOKWEB
from scripts.benchmark.options import Options
from scripts.benchmark.rounds import announced
from scripts.benchmark.samples import Sample
from scripts.benchmark.visit import Visit, first_visit
from scripts.benchmark.workspace import TOKENIZERS, add_text, add_tokenizer
from tests.support.browser import build, serve

_STARTS = 3
_SWAPS = 20
_SHORT_TEXT_BYTES = 10_000
_TYPED = "a quick zorbling "
_IDS_SHOWN = 2000
_ADDRESSES = {TOKWEB: "site/", BARE_PYODIDE: "bare.html"}


@dataclass(frozen=True, slots=True)
class Site:
    browser: Browser
    url: str
    workspace: Path
    options: Options

    def latency(self) -> Iterator[Sample]:
        for _ in range(self.options.repeat or _STARTS):
            for peer in _ADDRESSES:
                yield from self._visit(("start", "example", "sample", peer), _start)
        for name in self._tokenizers():
            yield from self._visit(("keystroke", name, "english", TOKWEB), self._keystrokes, name)
        for name in self._tokenizers()[:1]:
            yield from self._visit(("blocking", name, "english", TOKWEB), self._long_text, name)

    def memory(self) -> Iterator[Sample]:
        yield from self._visit(("memory", "siglip2", "english", TOKWEB), self._swaps)

    def _visit(
        self, names: tuple[str, str, str, str], act: Callable[..., Iterator[Sample]], *more: str
    ) -> Iterator[Sample]:
        try:
            with first_visit(self.browser, self.url + _ADDRESSES[names[3]]) as visit:
                yield from map(announced, act(visit, partial(Sample, *names), *more))
        except TrialError as error:
            yield announced(Sample(*names, error=str(error)))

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
    build(workspace / "site", presets=(), hub=None)
    with serve(workspace) as url:
        yield Site(browser, url, workspace, options)


def _start(visit: Visit, sample: partial[Sample]) -> Iterator[Sample]:
    yield sample({"start": visit.figure("firstIds")})
