"""What AutoTokenizer costs beside `load` and `encode_batch`, and beside transformers."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import transformers

import tokweb
from scripts.benchmark.timing import cpu_timed
from tests.support import checkpoints, texts

NAMES = (
    "bert-base-uncased",
    "roberta-base",
    "flan-t5-small",
    "xlm-roberta-base",
    "llama2",
    "qwen3",
)
PADDED = {"padding": True, "truncation": True, "max_length": 32}


def report(repeat: int) -> str:
    """The least CPU time of `repeat` rounds, in which the libraries take turns."""
    lines = [line for line in texts.english().splitlines() if line.strip()][:4000]
    rows = [
        "| Folder | Job | `Tokenizer` | `AutoTokenizer` | Ratio | transformers |",
        "|---|---|--:|--:|--:|--:|",
    ]
    with warnings.catch_warnings(action="ignore"):
        for name in NAMES:
            rounds = [_round(checkpoints.real_folder(name), lines) for _ in range(repeat)]
            for job in rounds[0]:
                plain, auto, reference = map(min, zip(*(one[job] for one in rounds), strict=True))
                rows.append(
                    f"| {name} | {job} | {plain * 1000:.0f} ms | {auto * 1000:.0f} ms | "
                    f"{auto / plain:.2f} | {reference * 1000:.0f} ms |"
                )
    return "\n".join(rows)


def _round(folder: Path, lines: list[str]) -> dict[str, list[float]]:
    """Each job's seconds for `load`, for AutoTokenizer and for transformers, on new tokenizers."""
    loaders: tuple[Callable[[Path], Any], ...] = (
        tokweb.load,
        tokweb.AutoTokenizer.from_pretrained,
        transformers.AutoTokenizer.from_pretrained,
    )
    loaded = [cpu_timed(partial(loader, folder)) for loader in loaders]
    plain, *autos = (tok for _, tok in loaded)
    # A file may store padding and truncation, which a plain call of an AutoTokenizer leaves off.
    plain.no_padding()
    plain.no_truncation()
    seconds = {"load": [spent for spent, _ in loaded]}
    for job in (f"{len(lines):,} lines", "the same again"):
        calls = (partial(call, lines) for call in (plain.encode_batch, *autos))
        seconds[job] = [cpu_timed(call)[0] for call in calls]

    plain.enable_truncation(PADDED["max_length"])
    plain.enable_padding(pad_id=0, pad_token=plain.id_to_token(0))
    for tok in autos:
        tok.pad_token_id = 0
    padded = [partial(plain.encode_batch, lines), *(partial(tok, lines, **PADDED) for tok in autos)]
    seconds["again, cut and padded"] = [cpu_timed(call)[0] for call in padded]
    return seconds
