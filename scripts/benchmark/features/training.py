"""Training, beside `tokenizers` on one thread: BPE's time, and the others' token counts."""

import os
import tempfile
import time
from pathlib import Path
from types import ModuleType
from typing import Any

import tokenizers

import tokweb
from scripts.benchmark import corpus, markdown
from tests.support.training import token_count, trained, untrained
from tokweb.sitebuild import downloads, wheel
from tokweb.sitebuild.node import NodePython

MERGES = 8000
PRE_TOKENIZERS = ("ByteLevel", "Whitespace")
OTHERS = {"WordPiece": "BertPreTokenizer", "Unigram": "Metaspace"}

_IN_PYODIDE = """
import pathlib, sys, time
sys.path.append("/job/tokweb.zip")
from tokweb import Tokenizer, models, pre_tokenizers, trainers
tok = Tokenizer(models.BPE())
tok.pre_tokenizer = pre_tokenizers.{pre_tokenizer}()
trainer = trainers.BpeTrainer(vocab_size={vocab_size}, show_progress=False)
started = time.perf_counter()
tok.train(["/job/corpus.txt"], trainer)
pathlib.Path("/job/seconds").write_text(str(time.perf_counter() - started))
"""


def report(repeat: int, size: int = 5_000_000) -> str:
    """CPython's figures are the least CPU time of `repeat` runs, and Pyodide's the wall time."""
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    text = _mixed_text(size)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "corpus.txt").write_bytes(text.encode())
        wheel.write_zip(folder / "tokweb.zip", wheel.lean_files())
        rows = [_bpe_row(folder, name, repeat) for name in PRE_TOKENIZERS]
    title = f"{MERGES:,} BPE merges on {len(text.encode()) / 1e6:.1f} MB"
    times = markdown.table(
        [title, "`tokenizers`", "tokweb", "Ratio", "In Pyodide", "Same merges"], rows, labels=1
    )

    english = corpus.text("english", size // 5)
    lines = english.splitlines(keepends=True)
    title = f"Trained on {len(english.encode()) / 2e6:.1f} MB of English"
    header = [title, "Size", "`tokenizers`", "tokweb", "Tokens, same text", "Tokens, new text"]
    rows = [_other_row(kind, n, lines[::2], lines[1::2]) for kind in OTHERS for n in (1000, 8000)]
    return f"{times}\n\n{markdown.table(header, rows, labels=1)}"


def _mixed_text(size: int) -> str:
    """English, then code, then many languages, since no one of them is long enough."""
    text = ""
    for name, share in (("english", 0.2), ("code", 0.8), ("languages", 1.0)):
        text += corpus.text(name, int(size * share) - len(text.encode()))
    return text


def _bpe_row(folder: Path, pre_tokenizer: str, repeat: int) -> list[str]:
    def train(library: ModuleType, vocab_size: int) -> tuple[float, Any]:
        tok = untrained(library, "Bpe", pre_tokenizer)
        trainer = library.trainers.BpeTrainer(vocab_size=vocab_size, show_progress=False)
        started = time.process_time()
        tok.train([str(folder / "corpus.txt")], trainer)
        return time.process_time() - started, tok

    vocab_size = train(tokenizers, 0)[1].get_vocab_size() + MERGES
    (theirs, expected), (ours, found) = (
        min((train(library, vocab_size) for _ in range(repeat)), key=lambda run: run[0])
        for library in (tokenizers, tokweb)
    )
    same = tokenizers.Tokenizer.from_str(found.to_str()).to_str() == expected.to_str()

    runtime = downloads.pyodide_runtime()
    python, in_pyodide = NodePython(runtime, runtime / "python_stdlib.zip"), []
    for _ in range(repeat):
        python.run(_IN_PYODIDE.format(pre_tokenizer=pre_tokenizer, vocab_size=vocab_size), folder)
        in_pyodide.append(float((folder / "seconds").read_text()))
    return [
        pre_tokenizer,
        *map(markdown.milliseconds, (theirs, ours)),
        markdown.times(ours / theirs),
        markdown.milliseconds(min(in_pyodide)),
        "yes" if same else "NO",
    ]


def _other_row(kind: str, vocab_size: int, seen: list[str], unseen: list[str]) -> list[str]:
    """The times, from one run each, then tokweb's token counts over the reference's."""
    times, toks = [], []
    for library in (tokenizers, tokweb):
        started = time.process_time()
        toks.append(trained(library, kind, seen, OTHERS[kind], vocab_size=vocab_size))
        times.append(markdown.milliseconds(time.process_time() - started))
    theirs, ours = toks
    ratios = [token_count(ours, lines) / token_count(theirs, lines) for lines in (seen, unseen)]
    return [kind, f"{vocab_size:,}", *times, *(f"{ratio:.3f}×" for ratio in ratios)]
