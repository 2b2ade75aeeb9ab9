"""Runs the chosen sections, one after another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from scripts.benchmark import cells, chromium, rounds
from scripts.benchmark.cpython import CPython
from scripts.benchmark.errors import TrialError
from scripts.benchmark.jobs import BROWSER_PEERS, CPYTHON_PEERS, TOKWEB, Job, Runtime
from scripts.benchmark.options import Options
from scripts.benchmark.samples import Sample
from scripts.benchmark.workspace import add_tokenizer

# Seconds. With the sections memory and page, they come to about eleven minutes.
_ALLOWANCES = {"browser": 310, "cpython": 150, "offsets": 80, "scaling": 70}


@dataclass(slots=True)
class Run:
    options: Options
    workspace: Path
    browser_version: str | None = None

    def samples(self) -> Iterator[Sample]:
        options, workspace, chosen = self.options, self.workspace, self.options.sections
        own_runtime = options.runtime or "cpython"
        # Offsets are read after a cold encode, which the section cpython does anyway.
        shared = "offsets" in chosen and "cpython" in chosen and own_runtime == "cpython"
        plan = []
        if "browser" in chosen:
            grid = cells.grid(workspace, options, "browser", BROWSER_PEERS, warm=True)
            plan.append(("pyodide", grid))
        if "cpython" in chosen:
            grid = cells.grid(workspace, options, "cpython", CPYTHON_PEERS, offsets=shared)
            plan.append(("cpython", grid))
        if "offsets" in chosen and not shared:
            grid = cells.grid(workspace, options, "offsets", [TOKWEB], offsets=True)
            plan.append((own_runtime, grid))
        if "scaling" in chosen:
            plan.append((own_runtime, cells.scaling(workspace, options)))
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

    def _measure(self, name: str, grid: Sequence[rounds.Cell]) -> Iterator[Sample]:
        allowance = _ALLOWANCES[grid[0].section]
        with self._runtime(name, [job.peer for job in grid[0].jobs]) as runtime:
            yield from rounds.measure(runtime, self.workspace, grid, self.options.repeat, allowance)

    @contextmanager
    def _runtime(self, name: str, peers: Sequence[str]) -> Iterator[Runtime]:
        if name == "cpython":
            yield CPython(self.workspace)
            return
        with chromium.launched() as browser, chromium.workers(browser, self.workspace) as runtime:
            self.browser_version = browser.version
            for peer in dict.fromkeys(peers):
                # A peer that fails here fails again in its cells, which report it.
                with suppress(TrialError):
                    runtime.run(cells.warm_up(self.workspace, peer))
            yield runtime
