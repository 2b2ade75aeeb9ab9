"""Rendering and encoding chats, beside transformers."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, repeat
from pydoc_data.topics import topics
from typing import Any

import transformers

import tokweb
from scripts.benchmark import markdown
from scripts.benchmark.run import Run
from scripts.benchmark.timing import Figures, cpu_time, in_turn
from tests.support.chat_templates import conversation, folder

MODELS = ("SmolLM2-135M-Instruct", "llama3_1", "qwen3")
_WORDS = " ".join(topics.values()).split()


def report(run: Run) -> str:
    many, rows = run.size // 1000, []

    def compare(*jobs: Callable[[], Figures]) -> list[str]:
        results = in_turn({str(at): job for at, job in enumerate(jobs)}, run.repeat)
        return markdown.compared(runs.least() for runs in results.values())

    for model in MODELS:
        path = folder(model)
        works: list[Callable[[Any], object]] = [
            transformers.AutoTokenizer.from_pretrained(path).apply_chat_template,
            tokweb.AutoTokenizer.from_pretrained(path).apply_chat_template,
            partial(_mask, tokweb.load(path)),
        ]
        row = [model, *compare(*(_job(work, many, repeat(4)) for work in works))]
        for read in (_mask, _everything):
            work = partial(read, tokweb.load(path))
            # Two more turns each time, so that no run finds its outline left by the one before.
            jobs = (_job(work, 1, count(turns, 2)) for turns in (many // 20 * 2 + 2, many))
            row.append(" to ".join(compare(*jobs)))
        rows.append(row)
    header = ["Model", f"transformers, {many:,} chats", "`apply_chat_template`", "With the mask"]
    return markdown.table([*header, f"Mask, up to {many:,} turns", "With findings"], rows)


def _mask(tok: tokweb.Tokenizer, chat: Any) -> object:
    return tokweb.render_chat(tok, chat).labels


def _everything(tok: tokweb.Tokenizer, chat: Any) -> object:
    return tokweb.render_chat(tok, chat).to_dict()


def _job(work: Callable[[Any], object], many: int, turns: Iterator[int]) -> Callable[[], Figures]:
    """Each run has chats of its own, so that none finds its texts in a cache."""
    work(conversation("Warm", "up"))
    attempts = enumerate(turns)

    def timed() -> Figures:
        attempt, size = next(attempts)
        rng = random.Random(f"{size} {attempt}")
        starts = (rng.choices(range(len(_WORDS) - 30), k=size) for _ in range(many))
        said = [[" ".join(_WORDS[at : at + rng.randrange(5, 30)]) for at in s] for s in starts]
        chats = [conversation(*sentences) for sentences in said]
        return cpu_time(lambda: all(work(chat) is not None for chat in chats))

    return timed
