"""`chunks` on a text and on one eight times as long, which should take eight times as long."""

import time
from collections.abc import Callable
from functools import partial

import tokweb
from scripts.benchmark import corpus, markdown
from tests.support import real_files

MODELS = ("gpt2", "bert-base-uncased", "t5-small")
SIZE = 2**17
GROWTH = 8
MAX_LENGTH, OVERLAP = 256, 32


def _one_word(size: int) -> str:
    return "".join(filter(str.isalpha, corpus.text("code", 4 * size)))[:size]


# The last two have no good place for a cut.
TEXTS: dict[str, Callable[[int], str]] = {
    "english": partial(corpus.text, "english"),
    "languages": partial(corpus.text, "languages"),
    "word": _one_word,
    "spaces": lambda size: " " * size,
}


def report(repeat: int, size: int = SIZE) -> str:
    """Each figure is the least CPU time of `repeat` runs, each with a tokenizer of its own."""
    header = ["Model", "Text", f"{size:,} bytes", f"{size * GROWTH:,} bytes", "Growth"]
    rows = []
    for model in MODELS:
        for name, text_of in TEXTS.items():
            texts = text_of(size), text_of(size * GROWTH)
            short, long = (min(_seconds(model, text) for _ in range(repeat)) for text in texts)
            times = map(markdown.milliseconds, (short, long))
            rows.append([model, markdown.title(name), *times, markdown.times(long / short)])
    return markdown.table(header, rows, labels=2)


def _seconds(model: str, text: str) -> float:
    tok = tokweb.load(real_files.tokenizer_json(model))
    # The first call builds tables, which would flatter the growth.
    tokweb.chunks(tok, "Warm up: é, 字.", MAX_LENGTH)
    started = time.process_time()
    tokweb.chunks(tok, text, MAX_LENGTH, overlap=OVERLAP)
    return time.process_time() - started
