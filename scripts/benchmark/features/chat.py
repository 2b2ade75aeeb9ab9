"""Rendering and encoding chats, beside transformers on one thread."""

import os
import random
import time
from collections.abc import Callable
from functools import partial
from pydoc_data.topics import topics
from typing import Any

import tokweb
from tests.support.chat_templates import conversation, folder
from tokweb.chat import render_chat
from tokweb.checkpoint import AutoTokenizer

MODELS = ("SmolLM2-135M-Instruct", "llama3_1", "qwen3")
CHATS = 1000
TURNS = (100, 1000)

Chat = list[dict[str, str]]


def report(repeat: int) -> str:
    """Each figure is the least CPU time of `repeat` runs, and each run has chats of its own."""
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    import transformers

    lines = [
        f"| Model | transformers, {CHATS:,} chats | `apply_chat_template` | `render_chat` with the "
        f"mask | mask, {TURNS[0]:,} to {TURNS[1]:,} turns | with turns and findings |",
        "|---|--:|--:|--:|--:|--:|",
    ]
    for model in MODELS:
        path = folder(model)
        reference = transformers.AutoTokenizer.from_pretrained(path)
        ours = AutoTokenizer.from_pretrained(path)
        # A tokenizer of its own, so that it does not find the texts in the other's memo.
        plain = tokweb.load(path)
        runs = (reference.apply_chat_template, ours.apply_chat_template, partial(_mask, plain))
        theirs, applied, masked = (_least(run, CHATS, 4, repeat) for run in runs)
        cells = [model, f"{theirs * 1000:.0f} ms"]
        cells += [f"{t * 1000:.0f} ms ({t / theirs:.2f}×)" for t in (applied, masked)]
        for work in (_mask, _everything):
            fresh = partial(work, tokweb.load(path))
            short, long = (_least(fresh, 1, turns, repeat) for turns in TURNS)
            cells.append(f"{short * 1000:.1f} to {long * 1000:.0f} ms ({long / short:.1f}×)")
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _mask(tok: tokweb.Tokenizer, chat: Chat) -> list[int]:
    return render_chat(tok, chat).labels


def _everything(tok: tokweb.Tokenizer, chat: Chat) -> dict[str, Any]:
    return render_chat(tok, chat).to_dict()


def _least(run: Callable[[Chat], object], count: int, turns: int, repeat: int) -> float:
    words = " ".join(topics.values()).split()
    times = []
    for attempt in range(repeat):
        rng = random.Random(f"{count} {turns} {attempt}")

        def sentence(rng: random.Random = rng) -> str:
            start = rng.randrange(len(words) - 30)
            return " ".join(words[start : start + rng.randrange(5, 30)])

        # Two more turns each time, so that no run finds its outline left by the one before.
        size = turns + 2 * attempt * (count == 1)
        chats = [conversation(*(sentence() for _ in range(size))) for _ in range(count)]
        run(conversation("Warm", "up"))
        started = time.process_time()
        for chat in chats:
            run(chat)
        times.append(time.process_time() - started)
    return min(times)
