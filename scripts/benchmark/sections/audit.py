"""An audit of chats: its memory as the file grows, two jobs, and a loop over transformers."""

import json
import random
import resource
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import tokweb
from scripts.benchmark import corpus, markdown
from scripts.benchmark.run import Run
from scripts.benchmark.timing import BenchError, Figures, in_new_process, in_turn
from tests.support.chat_templates import folder

Ways = dict[str, Callable[[Path], Figures]]

MODEL = "SmolLM2-135M-Instruct"
# How often a message comes from each text. English is the shortest, and lasts for 2 MB of chats.
_SHARES = {"english": 6, "code": 3, "languages": 1}


def report(run: Run) -> str:
    one_job, two_jobs = partial(_count, jobs=1), partial(_count, jobs=2)
    small: Ways = {"transformers": partial(_count, jobs=0), "`jobs=1`": one_job}
    return on_chats(run, "Wall time", small, {"`jobs=1`": one_job, "`jobs=2`": two_jobs})


def on_chats(run: Run, clock: str, small: Ways, large: Ways) -> str:
    """The time and memory of each way, on files of 10 and of 100 times the run's size."""
    rows = []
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
    return markdown.table(["File", MODEL, clock, "Memory"], rows, labels=2)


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
    text = corpus.text(name, 10**7)
    while True:
        at = 0
        while at < len(text):
            size = rng.randrange(40, 800)
            word = "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=7))
            yield f"{text[at : at + size].strip()} {word}"
            at += size


def _count(path: Path, jobs: int) -> Figures:
    """One pass over a file, in wall time since it may use workers. Loading is not timed."""
    library = tokweb if jobs else import_module("transformers")
    tok: Any = library.AutoTokenizer.from_pretrained(folder(MODEL))
    start = time.perf_counter()
    if jobs:
        tokens = tokweb.audit(tok, path, max_length=1024, jobs=jobs).tokens
    else:
        with path.open("rb") as lines:
            chats = (json.loads(line)["messages"] for line in lines)
            tokens = sum(len(tok.apply_chat_template(chat)["input_ids"]) for chat in chats)
    return {"seconds": time.perf_counter() - start, "tokens": tokens, "peak": peak_bytes()}


def peak_bytes() -> int:
    """Linux's `ru_maxrss` starts at the size of the parent process, so there it does not serve."""
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
