"""What AutoTokenizer costs beside `load` and `encode_batch`, and beside transformers."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import transformers

import tokweb
from scripts.benchmark import markdown
from scripts.benchmark.run import Run
from scripts.benchmark.timing import Figures, cpu_time, in_turn
from tests.support import checkpoints, texts

NAMES = "bert-base-uncased roberta-base flan-t5-small xlm-roberta-base llama2 qwen3"
LOADERS: dict[str, Callable[[Path], Any]] = {
    "`AutoTokenizer`": tokweb.AutoTokenizer.from_pretrained,
    "`Tokenizer`": tokweb.load,
    "transformers": transformers.AutoTokenizer.from_pretrained,
}


def report(run: Run) -> str:
    warnings.simplefilter("ignore")
    lines = [line for line in texts.english().splitlines() if line.strip()][: run.size // 250]
    ratios: dict[str, list[tuple[float, float]]] = {}
    for name in NAMES.split():
        folder = checkpoints.real_folder(name)
        jobs = {label: partial(_steps, load, folder, lines) for label, load in LOADERS.items()}
        results = list(in_turn(jobs, run.repeat).values())
        for step in results[0].figures:
            auto, plain, theirs = (min(runs.figures[step]) for runs in results)
            ratios.setdefault(step, []).append((auto / plain, auto / theirs))
    rows = []
    for step, pairs in ratios.items():
        over_plain, over_theirs = zip(*pairs, strict=True)
        figures = (
            geometric_mean(over_plain),
            min(over_plain),
            max(over_plain),
            geometric_mean(over_theirs),
        )
        rows.append([step, *(markdown.ratio(figure, 1) for figure in figures)])
    return markdown.table(["Job", "Over `Tokenizer`", "From", "To", "Over transformers"], rows)


def _steps(load: Callable[[Path], Any], folder: Path, lines: list[str]) -> Figures:
    loaded = []
    times = {"load": cpu_time(lambda: loaded.append(load(folder)))}
    call = tok = loaded[0]
    if is_plain := isinstance(tok, tokweb.Tokenizer):
        # A file may store padding and truncation, which a call of an AutoTokenizer leaves off.
        tok.change_spec(padding=None, truncation=None)
        call = tok.encode_batch
    times |= {step: cpu_time(call, lines) for step in (f"{len(lines):,} lines", "the same again")}
    if is_plain:
        tok.enable_truncation(32)
        tok.enable_padding(pad_id=0, pad_token=tok.id_to_token(0))
    else:
        tok.pad_token_id = 0
        call = partial(tok, padding=True, truncation=True, max_length=32)
    times["again, cut and padded"] = cpu_time(call, lines)
    return {step: figures["seconds"] for step, figures in times.items()}
