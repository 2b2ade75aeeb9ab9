"""Has tokweb and its peers do the job of `trial.py`, on CPython or in Chromium, and checks it."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import sentencepiece

from scripts.benchmark import corpus, markdown, trial
from scripts.benchmark.run import AGAINST, Run
from scripts.benchmark.timing import PATIENCE_SECONDS, TOKWEB, BenchError, Figures, Runs, in_turn
from tests.support import real_files

NPM_PACKAGES = {"tokenizers.js": "@huggingface/tokenizers@0.2.0", "kitoken": "kitoken@0.10.1"}
_IN_A_WORKER = "async ([job, patience]) => (await import('./workers.js')).run(job, patience)"

Runtime = Callable[[dict[str, Any]], dict[str, Any]]
"""Answers a job as `trial.run` does."""
Grid = dict[tuple[str, ...], dict[str, Runs]]
"""By a row's labels, and then by peer."""


def on_cpython(run: Run, job: dict[str, Any]) -> dict[str, Any]:
    environment = dict(os.environ)
    if job["peer"] == "tokenizers-1.0.0":
        environment["PYTHONPATH"] = str(real_files.pip_target("tokenizers==1.0.0"))
    elif job["peer"] == AGAINST:
        environment["PYTHONPATH"] = str(run.folder / AGAINST)
    command = [sys.executable, "-P", trial.__file__, json.dumps(job)]
    try:
        done = subprocess.run(
            command, cwd=run.folder, env=environment, capture_output=True, timeout=PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired:
        return {"error": f"no answer in {PATIENCE_SECONDS} s"}
    return {"error": done.stderr.decode()} if done.returncode else dict(json.loads(done.stdout))


@contextmanager
def in_chromium(run: Run, peers: list[str]) -> Iterator[Runtime]:
    """Each peer has a worker of its own."""
    shutil.copy(trial.__file__, run.folder)
    for peer in NPM_PACKAGES.keys() & peers:
        package = real_files.npm_package(NPM_PACKAGES[peer])
        shutil.copytree(package / "dist", run.folder / peer, dirs_exist_ok=True)
    with run.chromium() as (browser, url), browser.new_context() as context:
        page = context.new_page()
        page.goto(url)

        def runtime(job: dict[str, Any]) -> dict[str, Any]:
            return dict(page.evaluate(_IN_A_WORKER, [job, PATIENCE_SECONDS]))

        # The browser compiles busy code as it runs, which would count against the first cell.
        for peer in peers:
            with suppress(BenchError):  # It fails again in its cells, which report it.
                encode(run, runtime, peer, "gpt2", {"cold": corpus.text("english", 50_000)})
        yield runtime


def encode(
    run: Run, runtime: Runtime, peer: str, tokenizer: str, texts: Mapping[str, str]
) -> Figures:
    """The seconds to load, and then for each of `texts`. "wrong" is there if any ids were."""
    file = run.tokenizer_file(tokenizer)
    paths = {step: run.text_file(text).name for step, text in texts.items()}
    answer = runtime({"peer": peer, "tokenizer": file.name, "texts": paths})
    if "error" in answer:
        raise BenchError(answer["error"])
    wrong = [step for step, text in texts.items() if answer["ids"][step] != _expected(file, text)]
    if wrong and peer == TOKWEB:
        raise BenchError(f"{tokenizer}: tokweb's ids are wrong in the step {wrong[0]!r}")
    return {**answer["figures"], **({"wrong": 1} if wrong else {})}


def measure_grid(run: Run, runtime: Runtime, peers: list[str], *later: str) -> Grid:
    """Each tokenizer on each text: cold, and then the steps of `later`."""
    grid: Grid = {}
    for tokenizer in run.tokenizers:
        for name in run.texts:
            print(tokenizer, name, file=sys.stderr)
            text = corpus.text(name, run.size)
            texts = {s: corpus.edited(text) if s == "edited" else text for s in ("cold", *later)}
            jobs = {peer: partial(encode, run, runtime, peer, tokenizer, texts) for peer in peers}
            grid[tokenizer, name] = in_turn(jobs, run.repeat, may_fail=True)
    return grid


def grid_table(grid: Grid, step: str) -> str:
    """A peer's ratio is its time over tokweb's. † marks ids that differ from the reference's."""
    peers, rows = list(next(iter(grid.values()))), []
    ratios: dict[str, list[float]] = {peer: [] for peer in peers}
    for labels, cell in grid.items():
        times = markdown.compared(runs.least(step) for runs in cell.values())
        marks = [" †" * ("wrong" in runs.figures) for runs in cell.values()]
        rows.append([*labels, *map(str.__add__, times, marks)])
        for peer, runs in cell.items():
            if (theirs := runs.least(step)) and (ours := cell[TOKWEB].least(step)):
                ratios[peer].append(theirs / ours)
    means = [markdown.ratio(geometric_mean(each) if each else None, 1) for each in ratios.values()]
    rows.append(["Geometric mean", "", "", *means[1:]])
    return markdown.table([step.capitalize(), "Text", *peers], rows, labels=2)


@cache
def _expected(file: Path, text: str) -> str:
    return trial.fingerprint(_reference(file)(text))


@lru_cache(maxsize=1)
def _reference(file: Path) -> Callable[[str], Any]:
    if file.suffix == ".model":
        processor = sentencepiece.SentencePieceProcessor(model_file=str(file))
        return lambda text: processor.encode(text)
    encoded = trial.LOADERS["tokenizers-0.23.3"]()(file.read_bytes())
    return lambda text: encoded(text).ids
