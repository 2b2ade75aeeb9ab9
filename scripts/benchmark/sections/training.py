"""Training, beside `tokenizers`: BPE's time and merges, and the other models' token counts."""

from functools import partial
from typing import Any

import tokenizers

import tokweb
from scripts.benchmark import corpus, markdown
from scripts.benchmark.run import Run
from scripts.benchmark.timing import BenchError, Figures, cpu_time, in_turn
from tests.support.training import saved, token_count, trained
from tokweb.sitebuild import downloads, wheel
from tokweb.sitebuild.node import NodePython

MERGES = 8000
_IN_PYODIDE = """
import pathlib, sys, time
sys.path.append("/job/tokweb.zip")
from tokweb import Tokenizer, models, pre_tokenizers, trainers
tok = Tokenizer(models.BPE())
tok.pre_tokenizer = pre_tokenizers.{split}()
trainer = trainers.BpeTrainer(vocab_size={size}, show_progress=False)
started = time.perf_counter()
tok.train(["/job/corpus.txt"], trainer)
pathlib.Path("/job/seconds").write_text(str(time.perf_counter() - started))
"""


def report(run: Run) -> str:
    # No one text is long enough.
    shares = {"english": 1, "code": 3, "languages": 1}
    mixed = "".join(corpus.text(name, share * run.size) for name, share in shares.items())
    lines, bpe, others = mixed.splitlines(keepends=True), [], []
    for split in ("ByteLevel", "Whitespace"):
        size = trained(tokenizers, "Bpe", lines, split, vocab_size=0).get_vocab_size() + MERGES
        times, theirs, ours = _train(run, "Bpe", lines, split, size)
        if saved(ours) != saved(theirs):
            raise BenchError(f"{split}: the merges are not the reference's")
        runs = in_turn({"Pyodide": partial(_in_pyodide, run, mixed, split, size)}, run.repeat)
        bpe.append([split, *times, markdown.milliseconds(runs["Pyodide"].least())])

    lines = corpus.text("english", run.size).splitlines(keepends=True)
    seen, unseen = lines[::2], lines[1::2]
    for kind, split in (("WordPiece", "BertPreTokenizer"), ("Unigram", "Metaspace")):
        for size in (1000, 8000):
            times, theirs, ours = _train(run, kind, seen, split, size)
            counts = [(token_count(ours, x), token_count(theirs, x)) for x in (seen, unseen)]
            others.append([f"{kind}, {size:,}", *times, *(markdown.ratio(*c) for c in counts)])
    both = ["`tokenizers`", "tokweb"]
    first = markdown.table([f"{MERGES:,} BPE merges", *both, "In Pyodide"], bpe)
    return f"{first}\n\n{markdown.table(['Model', *both, 'Tokens', 'On new text'], others)}"


def _train(
    run: Run, kind: str, lines: list[str], split: str, size: int
) -> tuple[list[str], Any, Any]:
    """The two times, then the reference's tokenizer and tokweb's."""
    made = {}

    def train(library: Any) -> None:
        made[library] = trained(library, kind, lines, split, vocab_size=size)

    jobs = {each.__name__: partial(cpu_time, train, each) for each in (tokenizers, tokweb)}
    times = markdown.compared(runs.least() for runs in in_turn(jobs, run.repeat).values())
    return times, made[tokenizers], made[tokweb]


def _in_pyodide(run: Run, text: str, split: str, size: int) -> Figures:
    (folder := run.folder / "training").mkdir(exist_ok=True)
    (folder / "corpus.txt").write_bytes(text.encode())
    wheel.write_zip(folder / "tokweb.zip", wheel.lean_files())
    runtime = downloads.pyodide_runtime()
    python = NodePython(runtime, runtime / "python_stdlib.zip")
    python.run(_IN_PYODIDE.format(split=split, size=size), folder)
    return {"seconds": float((folder / "seconds").read_text())}
