"""Ten times the input should take ten times as long, on hard inputs too."""

from collections.abc import Callable
from functools import partial

import tokweb
from scripts.benchmark import corpus, markdown, peers
from scripts.benchmark.run import SENTENCEPIECE, Run
from scripts.benchmark.timing import Figures, cpu_time, in_turn

SHAPES: dict[str, Callable[[int], str]] = {
    "text": partial(corpus.text, "english"),
    "one word": corpus.one_word,
    "spaces": lambda size: " " * size,
}
# Work put off until first use would pad the small time and hide the growth, so this goes first.
_FIRST = "First use — café.\n"


def report(run: Run) -> str:
    def encode(name: str, text: str) -> Figures:
        texts = {"first": _FIRST + text[:500], "seconds": text}
        return peers.encode(run, partial(peers.on_cpython, run), "tokweb", name, texts)

    def chunks(name: str, text: str) -> Figures:
        tok = tokweb.load(run.tokenizer_file(name))
        tokweb.chunks(tok, _FIRST + text[:500], 256)
        return cpu_time(tokweb.chunks, tok, text, 256, overlap=32)

    def growth(job: Callable[[str, str], Figures], name: str, make: Callable[[int], str]) -> str:
        jobs = {str(size): partial(job, name, make(size)) for size in (run.size // 10, run.size)}
        return " to ".join(markdown.compared(r.least() for r in in_turn(jobs, run.repeat).values()))

    cases = [(encode, name) for name in (*run.tokenizers, "wordlevel", *SENTENCEPIECE)]
    cases += [(chunks, name) for name in run.tokenizers]
    rows = [
        [job.__name__, name, *(growth(job, name, make) for make in SHAPES.values())]
        for job, name in cases
    ]
    return markdown.table(["Job", "Tokenizer", *SHAPES], rows, labels=2)
