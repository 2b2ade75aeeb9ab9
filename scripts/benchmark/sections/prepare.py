"""`prepare` on chats: one job beside TRL's preprocessing, and memory as the file grows."""

import time
from functools import partial
from importlib import import_module
from pathlib import Path

import tokweb
from scripts.benchmark.run import Run
from scripts.benchmark.sections.audit import MODEL, Ways, on_chats, peak_bytes
from scripts.benchmark.timing import Figures
from tests.support import trl_reference
from tests.support.chat_templates import folder


def report(run: Run) -> str:
    large: Ways = {"`prepare`": _prepare, "`prepare`, packed": partial(_prepare, pack=True)}
    return on_chats(run, "CPU time", {"TRL": _with_trl, "`prepare`": _prepare}, large)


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
