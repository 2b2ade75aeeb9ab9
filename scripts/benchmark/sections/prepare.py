"""`prepare` on chats: one job beside TRL's preprocessing, and memory as the file grows."""

import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

import tokweb
from scripts.benchmark import markdown
from scripts.benchmark.run import Run
from scripts.benchmark.sections.audit import MODEL, peak_bytes, write_chats
from scripts.benchmark.timing import BenchError, Figures, in_new_process, in_turn
from tests.support import trl_reference
from tests.support.chat_templates import folder

Ways = dict[str, Callable[[Path], Figures]]


def report(run: Run) -> str:
    rows = []
    small: Ways = {"TRL": _with_trl, "`prepare`": _prepare}
    large: Ways = {"`prepare`": _prepare, "`prepare`, packed": partial(_prepare, pack=True)}
    for size, ways in ((10 * run.size, small), (100 * run.size, large)):
        write_chats(path := run.folder / "chats.jsonl", size)
        jobs = {name: partial(in_new_process, way, path) for name, way in ways.items()}
        results = in_turn(jobs, run.repeat)
        if len({runs.least("tokens") for runs in results.values()}) > 1:
            raise BenchError(f"the counts differ: {results}")
        times = markdown.compared(runs.least() for runs in results.values())
        for (name, runs), spent in zip(results.items(), times, strict=True):
            peak = markdown.megabytes(runs.least("peak"))
            rows.append([markdown.megabytes(size), name, spent, peak])
    return markdown.table(["File", MODEL, "CPU time", "Memory"], rows, labels=2)


def _prepare(path: Path, pack: bool = False) -> Figures:
    """With the assistant's mask and every check, to Parquet. Loading is not timed."""
    tok = tokweb.AutoTokenizer.from_pretrained(folder(MODEL))
    import_module("pyarrow.parquet")
    start = time.process_time()
    out = path.with_suffix(".parquet")
    result = tokweb.prepare(tok, path, out, max_length=4096 if pack else None, pack=pack)
    seconds = time.process_time() - start
    return {"seconds": seconds, "tokens": result.report.tokens, "peak": peak_bytes()}


def _with_trl(path: Path) -> Figures:
    """As `SFTTrainer` does by default, so with no mask. Reading the JSON is not timed either."""
    datasets = import_module("datasets")
    datasets.disable_caching()
    rows = datasets.Dataset.from_json(str(path), cache_dir=str(path.parent / "datasets"))
    tok = trl_reference.Reference(MODEL)
    trl_reference.sft(tok, rows.take(1))
    start = time.process_time()
    prepared = trl_reference.sft(tok, rows)
    seconds, peak = time.process_time() - start, peak_bytes()
    return {"seconds": seconds, "tokens": sum(map(len, prepared["input_ids"])), "peak": peak}
