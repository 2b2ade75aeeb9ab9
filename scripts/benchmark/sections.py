"""Runs the chosen sections, one after another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import monotonic

from playwright.sync_api import Browser

from scripts.benchmark import cells, chromium, page, rounds
from scripts.benchmark.checkouts import add_other_checkout
from scripts.benchmark.cpython import CPython
from scripts.benchmark.errors import TrialError
from scripts.benchmark.jobs import BROWSER_PEERS, CPYTHON_PEERS, TOKWEB, Job, Runtime
from scripts.benchmark.options import Options
from scripts.benchmark.samples import Sample
from scripts.benchmark.workspace import add_tokenizer

# Seconds after which no cell is run once more: for each section, and for the whole run.
_ALLOWANCES = {"round-trip": 20, "scaling": 80, "offsets": 80, "cpython": 130, "browser": 400}
_WHOLE_ALLOWANCE = 630


@dataclass(slots=True)
class Run:
    options: Options
    workspace: Path
    browser_version: str | None = None
    start: float = field(default_factory=monotonic)

    def samples(self) -> Iterator[Sample]:
        options, chosen = self.options, self.options.sections
        # First, so that a text that cannot be had stops the run at once.
        plan = list(self._plan())
        if options.against:
            add_other_checkout(self.workspace, options.against)
        if {"memory", "page", "starts", "round-trip"} & set(chosen) and TOKWEB in options.peers:
            with self._browser() as browser, page.served(browser, self.workspace, options) as site:
                if "starts" in chosen:
                    yield from site.starts()
                if "round-trip" in chosen:
                    yield from site.round_trips()
                if "memory" in chosen and "siglip2" in options.tokenizers:
                    yield from site.memory()
                if "page" in chosen:
                    yield from site.latency()
        for runtime, grid in plan:
            if grid:
                yield from self._measure(runtime, grid)

    def profile(self) -> str:
        options = self.options
        tokenizer = add_tokenizer(self.workspace, options.tokenizers[0])
        texts = cells.steps(self.workspace, options.texts[0], options.size)
        job = Job(TOKWEB, tokenizer, texts, offsets="offsets" in options.sections, profile=True)
        with self._runtime(options.runtime or "pyodide", [TOKWEB]) as runtime:
            profiles = runtime.run(job).profiles
        return "\n\n".join(f"## {step}\n\n```\n{text}\n```" for step, text in profiles.items())

    def _plan(self) -> Iterator[tuple[str, list[rounds.Cell]]]:
        """The browser comes last, and has whatever time the others leave."""
        options, workspace, chosen = self.options, self.workspace, self.options.sections
        runtime = options.runtime or "cpython"
        # Offsets are read after a cold encode, which the section cpython does anyway.
        shared = "offsets" in chosen and "cpython" in chosen and runtime == "cpython"
        if "round-trip" in chosen:
            # What the page's round trip is measured against.
            same = replace(options, tokenizers=page.lossy_tokenizers(options), texts=["english"])
            yield "pyodide", cells.grid(workspace, same, "round-trip", [TOKWEB], offsets=True)
        if "scaling" in chosen:
            yield runtime, cells.scaling(workspace, options)
        if "offsets" in chosen and not shared:
            yield (
                runtime,
                cells.grid(workspace, options, "offsets", options.checkouts, offsets=True),
            )
        if "cpython" in chosen:
            yield (
                "cpython",
                cells.grid(workspace, options, "cpython", CPYTHON_PEERS, offsets=shared),
            )
        if "browser" in chosen:
            yield "pyodide", cells.grid(workspace, options, "browser", BROWSER_PEERS, warm=True)

    def _measure(self, name: str, grid: Sequence[rounds.Cell]) -> Iterator[Sample]:
        with self._runtime(name, [job.peer for job in grid[0].jobs]) as runtime:
            left = _WHOLE_ALLOWANCE - (monotonic() - self.start)
            allowance = min(_ALLOWANCES[grid[0].section], left)
            yield from rounds.measure(runtime, self.workspace, grid, self.options.repeat, allowance)

    @contextmanager
    def _runtime(self, name: str, peers: Sequence[str]) -> Iterator[Runtime]:
        if name == "cpython":
            yield CPython(self.workspace)
            return
        with self._browser() as browser, chromium.workers(browser, self.workspace) as runtime:
            for peer in dict.fromkeys(peers):
                # A peer that fails here fails again in its cells, which report it.
                with suppress(TrialError):
                    runtime.run(cells.warm_up(self.workspace, peer))
            yield runtime

    @contextmanager
    def _browser(self) -> Iterator[Browser]:
        with chromium.launched() as browser:
            self.browser_version = browser.version
            yield browser
