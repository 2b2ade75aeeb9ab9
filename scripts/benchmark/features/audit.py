"""An audit of chats: its memory as the file grows, two jobs, and a loop over transformers.

Every figure comes from a fresh process, which is this module run as a script.
"""

import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import tokweb
from scripts.benchmark import corpus, markdown
from scripts.benchmark.cpython import ONE_THREAD
from scripts.benchmark.errors import TrialError
from tests.support.chat_templates import folder

MODELS = ("SmolLM2-135M-Instruct",)
SMALL, LARGE = 10**7, 10**8
# How often a message comes from each text. English is the shortest, and lasts for 2 MB of chats.
_SHARES = {"english": 6, "code": 3, "languages": 1}


class Trial(NamedTuple):
    """One pass over a file. Loading the tokenizer is not timed."""

    seconds: float
    tokens: int
    peak_bytes: int


def report(repeat: int, small: int = SMALL, large: int = LARGE) -> str:
    """Times on the small file are the least of `repeat` runs. The large file is read once."""
    sizes = markdown.megabytes(small), markdown.megabytes(large)
    header = [
        "Model",
        f"transformers, {sizes[0]}",
        "One job (at most 1×)",
        f"One job, {sizes[1]}",
        "Two jobs' speed (at least 1.6×)",
        f"Memory, {sizes[0]}",
        f"Memory, {sizes[1]} (at most 1.5×)",
    ]
    with tempfile.TemporaryDirectory() as scratch:
        files = Path(scratch, "small.jsonl"), Path(scratch, "large.jsonl")
        for path, size in zip(files, (small, large), strict=True):
            write_chats(path, size)
        rows = [_row(model, *files, repeat) for model in MODELS]
    return markdown.table(header, rows, labels=1)


def _row(model: str, small: Path, large: Path, repeat: int) -> list[str]:
    theirs = min(_trial(model, small, "transformers") for _ in range(repeat))
    ours = min(_trial(model, small, "1") for _ in range(repeat))
    alone, shared = _trial(model, large, "1"), _trial(model, large, "2")
    if theirs.tokens != ours.tokens or alone.tokens != shared.tokens:
        raise TrialError(f"{model}: the counts differ: {theirs}, {ours}; {alone}, {shared}")
    growth = markdown.times(alone.peak_bytes / ours.peak_bytes)
    return [
        model,
        f"{theirs.seconds:.1f} s",
        f"{ours.seconds:.1f} s ({markdown.times(ours.seconds / theirs.seconds)})",
        f"{alone.seconds:.1f} s",
        markdown.times(alone.seconds / shared.seconds),
        markdown.megabytes(ours.peak_bytes),
        f"{markdown.megabytes(alone.peak_bytes)} ({growth})",
    ]


def write_chats(path: Path, size: int) -> None:
    """About `size` bytes of conversations with one to three exchanges, as JSON Lines."""
    rng = random.Random(17)
    texts = [_messages(name, rng) for name in _SHARES]
    with path.open("wb") as file:
        while file.tell() < size:
            messages = [
                {"role": role, "content": next(rng.choices(texts, list(_SHARES.values()))[0])}
                for role in ("user", "assistant") * rng.randint(1, 3)
            ]
            file.write(json.dumps({"messages": messages}, ensure_ascii=False).encode() + b"\n")


def _messages(name: str, rng: random.Random) -> Iterator[str]:
    """A text in pieces, again and again. Each ends in a made-up word, as new names keep coming."""
    text = corpus.text(name, SMALL)
    for _ in count():
        at = 0
        while at < len(text):
            size = rng.randrange(40, 800)
            word = "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=7))
            yield f"{text[at : at + size].strip()} {word}"
            at += size


def _trial(model: str, path: Path, how: str) -> Trial:
    """`how` is "transformers", or a number of jobs."""
    command = [sys.executable, "-m", __name__, str(folder(model)), str(path), how]
    root, environment = Path(__file__).parents[3], os.environ | ONE_THREAD
    return Trial(*json.loads(subprocess.check_output(command, cwd=root, env=environment)))


def _work(checkpoint: str, path: str, how: str) -> Callable[[], int]:
    """Load a tokenizer, and give the function that counts the file's tokens with it."""
    if how != "transformers":
        tok = tokweb.AutoTokenizer.from_pretrained(checkpoint)
        return lambda: tokweb.audit(tok, path, max_length=1024, jobs=int(how)).tokens
    import transformers

    apply: Any = transformers.AutoTokenizer.from_pretrained(checkpoint).apply_chat_template

    def loop() -> int:
        with open(path, "rb") as lines:
            return sum(len(apply(json.loads(line)["messages"])["input_ids"]) for line in lines)

    return loop


def _peak_bytes() -> int:
    """Linux's `ru_maxrss` starts at the size of the parent process, so there it does not serve."""
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    work = _work(*sys.argv[1:])
    started = time.perf_counter()
    tokens = work()
    print(json.dumps(Trial(time.perf_counter() - started, tokens, _peak_bytes())))
