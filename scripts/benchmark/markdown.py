"""Figures and tables as Markdown."""

import math
from collections.abc import Iterable, Sequence

from scripts.benchmark import jobs

ABSENT = "–"
WRONG = "†"

_TITLES = {
    "gpt2": "GPT-2",
    "llama3": "Llama 3.1",
    "siglip2": "SigLIP 2",
    "bert": "BERT",
    "xlmr": "XLM-R",
    "wordlevel": "WordLevel",
    "siglip2.model": "SigLIP 2 `.model`",
    "t5.model": "T5 `.model`",
    "english": "English",
    "languages": "many languages",
    "cjk": "CJK",
    "word": "one word",
    jobs.AGAINST: "the other checkout",
    jobs.BARE_PYODIDE: "Stock Pyodide alone, from loopback",
    jobs.JAVASCRIPT: "`@huggingface/tokenizers`",
    jobs.KITOKEN: "`kitoken`",
    jobs.REFERENCE: "`tokenizers` 0.23.3",
    jobs.NEWER_REFERENCE: "`tokenizers` 1.0.0",
}


def title(name: str) -> str:
    return _TITLES.get(name, name)


def table(header: Sequence[str], rows: Iterable[Sequence[str]], *, labels: int) -> str:
    """The first `labels` columns hold words. The others hold figures, set to the right."""
    rule = ["---" if at < labels else "---:" for at in range(len(header))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def times(ratio: float | None) -> str:
    return ABSENT if ratio is None else f"{_three_digits(ratio)}×"


def milliseconds(seconds: float | None) -> str:
    return ABSENT if seconds is None else f"{_three_digits(seconds * 1000)} ms"


def task_length(seconds: float) -> str:
    """Browsers report no task under 50 ms."""
    return milliseconds(seconds) if seconds else "under 50 ms"


def megabytes(size: float | None) -> str:
    return ABSENT if size is None else f"{size / 1e6:,.0f} MB"


def _three_digits(value: float) -> str:
    magnitude = math.floor(math.log10(value)) if value else 2
    return f"{value:,.{max(0, 2 - magnitude)}f}"
