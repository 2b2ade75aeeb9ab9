"""The jobs behind each table of encoding times."""

import random
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from scripts.benchmark import corpus
from scripts.benchmark.jobs import AGAINST, TOKWEB, Job
from scripts.benchmark.options import Options
from scripts.benchmark.rounds import Cell
from scripts.benchmark.workspace import TOKENIZERS, add_text, add_tokenizer

_WARM_UP_BYTES = 50_000


def grid(
    workspace: Path,
    options: Options,
    section: str,
    peers: Sequence[str],
    *,
    warm: bool = False,
    offsets: bool = False,
) -> list[Cell]:
    """Each tokenizer on each text. With `warm`, the text again and then edited."""
    cells = []
    for tokenizer in (name for name in options.tokenizers if name in TOKENIZERS):
        for name in options.texts:
            file, texts = add_tokenizer(workspace, tokenizer), steps(workspace, name, options.size)
            jobs = [
                Job(
                    peer,
                    file,
                    texts if warm else {"cold": texts["cold"]},
                    offsets and peer in (TOKWEB, AGAINST),
                )
                for peer in peers
                if peer in options.peers
            ]
            cells.append(Cell(section, tokenizer, name, jobs))
    return [cell for cell in cells if cell.jobs]


def steps(workspace: Path, name: str, size: int) -> dict[str, str]:
    text = corpus.text(name, size)
    path = add_text(workspace, text)
    return {"cold": path, "again": path, "edited": add_text(workspace, corpus.edited(text))}


def warm_up(workspace: Path, peer: str) -> Job:
    """The browser compiles busy code as it runs, which would count against the first cell."""
    return Job(peer, add_tokenizer(workspace, "gpt2"), steps(workspace, "english", _WARM_UP_BYTES))


def scaling(workspace: Path, options: Options) -> list[Cell]:
    """Each size has a tokenizer of its own, so that neither fills the other's caches. A short
    text goes first: work put off to first use would pad the small time and hide the growth."""
    cells = []
    for tokenizer in options.tokenizers if TOKWEB in options.peers else ():
        file = add_tokenizer(workspace, tokenizer)
        for shape, make in SHAPES.items():
            first = add_text(workspace, "First use — café.\n" + make(min(500, options.size // 100)))
            sizes = {"small": options.size // 10, "large": options.size}
            jobs = [
                Job(TOKWEB, file, {"first use": first, step: add_text(workspace, make(size))})
                for step, size in sizes.items()
            ]
            cells.append(Cell("scaling", tokenizer, shape, jobs))
    return cells


def _one_word(length: int) -> str:
    words = re.findall("[a-z]+", corpus.text("english", _WARM_UP_BYTES))
    return "".join(random.Random(length).choices(words, k=length))[:length]


SHAPES: dict[str, Callable[[int], str]] = {
    "text": lambda size: corpus.text("english", size),
    "word": _one_word,
    "spaces": lambda size: " " * size,
}
