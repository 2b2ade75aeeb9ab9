"""What each shortcut in tokweb/fast buys: the same job with it and without it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from math import inf
from pathlib import Path
from typing import Any
from unittest.mock import patch

import tokweb
from scripts.benchmark import corpus, markdown
from scripts.benchmark.run import Run
from scripts.benchmark.timing import Figures, cpu_time, in_turn
from tokweb import speedups
from tokweb.fast import added_tokens, blocks, offsets, pipeline, sentencepiece, wide_words
from tokweb.fast.memo import Memo
from tokweb.fast.models import bpe, cuts, merging, unigram, wordpiece
from tokweb.fast.models.base import FastModel
from tokweb.pipeline.stages import PLAIN
from tokweb.spec import Spec

Removal = AbstractContextManager[Any]
off = patch.object


def _from_toolkit(field: str) -> Removal:
    return off(pipeline, "FAST", pipeline.FAST._replace(**{field: getattr(PLAIN, field)}))


def _inherited(fast: type, *methods: str) -> Removal:
    """Leaves these methods to the class that `fast` stands in for."""
    plain: Any = super(fast, fast)
    removal: Removal = patch.multiple(fast, **{name: getattr(plain, name) for name in methods})
    return removal


def _forgetful(memo: Memo[Any], keys: Any) -> dict[str, Any]:
    keys = list(keys)
    return dict(zip(keys, memo._compute(keys), strict=True))


def _tokenized(model: FastModel, word: str, ids: Any) -> offsets.Details:
    tokens = model.tokenize(word)
    return [token.text for token in tokens], [(token.start, token.end) for token in tokens], ()


# Each has a case that it is there for: a tokenizer, a text and a job.
SHORTCUTS: dict[str, tuple[str, Removal]] = {
    "memo": ("bert english cold", off(Memo, "table", _forgetful)),
    "blocks": ("gpt2 english edited", off(blocks, "BLOCK_SIZE", inf)),
    "offsets": ("xlmr code offsets", off(offsets, "details", _tokenized)),
    "added_tokens": (
        "siglip2 code cold",
        _inherited(added_tokens.FastMatcher, "split", "candidates"),
    ),
    "normalizers": ("bert cjk cold", _from_toolkit("normalizer")),
    "pre_tokenizers": ("bert english cold", _from_toolkit("steps")),
    "pipeline, each id once": (
        "gpt2 english decode",
        _inherited(pipeline.FastPipeline, "decoder_input"),
    ),
    "pipeline, words alone": ("gpt2 english words", _inherited(pipeline.FastPipeline, "words")),
    "decoders, each token once": ("bert english decode", _from_toolkit("decoder")),
    "decoders, all bytes at once": ("gpt2 english decode", _from_toolkit("decoder")),
    "sentencepiece": ("t5.model code cold", _inherited(sentencepiece.FastRules, "apply")),
    "wide_words": ("llama3 cjk cold", off(wide_words, "WIDE_WORD", inf)),
    "models/bpe": ("gpt2 languages cold", off(bpe, "SHORT_WORD", 0)),
    "models/merging": ("gpt2 word cold", off(merging, "WINDOW", inf)),
    "models/pair_ranks": ("siglip2 line cold", off(bpe, "FEW_MERGES", inf)),
    "models/cuts": ("siglip2 english cold", off(bpe.FastBpe, "cuts", None)),
    "models/cuts, at signs": ("siglip2 code cold", off(cuts.Cuts, "at_signs", lambda _, w: [w])),
    "models/unigram_search": ("xlmr languages cold", off(unigram.FastUnigram, "_search", None)),
    "models/unigram": ("t5.model code cold", _inherited(unigram.FastUnigram, "reaches")),
    "models/wordpiece": ("bert languages cold", _inherited(wordpiece.FastWordPiece, "ids_of_each")),
    "row_blocks": ("siglip2 line load", off(speedups, "parse_around", None)),
}


def report(run: Run) -> str:
    rows = []
    for name, (case, removal) in SHORTCUTS.items():
        tokenizer, kind, job = case.split()
        timed = partial(_timed, run.tokenizer_file(tokenizer), _text(kind, run.size), job)
        jobs = {"With": partial(timed, nullcontext()), "Without": partial(timed, removal)}
        times = (runs.least() for runs in in_turn(jobs, run.repeat).values())
        rows.append([f"`{name}`", ", ".join(case.split()), *markdown.compared(times)])
    return markdown.table(["In `fast/`", "Case", "With", "Without"], rows, labels=2)


def _text(kind: str, size: int) -> str:
    if kind == "word":
        return corpus.one_word(size)
    return "A line of text." if kind == "line" else corpus.text(kind, size * 3 // 10)


def _timed(file: Path, text: str, job: str, removal: Removal) -> Figures:
    with removal:
        tok = tokweb.Tokenizer(_spec(file))  # With empty caches, and no table built yet.
        earlier = tok.encode(text if job in ("edited", "offsets", "decode") else "")
        bare = tok.with_spec(added_tokens=()).pipeline
        ids, edited = earlier.ids, corpus.edited(text)
        jobs: dict[str, Callable[[], object]] = {
            "load": lambda: tokweb.load(file),
            "cold": lambda: tok.encode(text).ids,
            "edited": lambda: tok.encode(edited).ids,
            "offsets": lambda: earlier.offsets,
            "decode": lambda: tok.decode(ids),
            "words": lambda: [bare.words(line, False) for line in text.splitlines()],
        }
        return cpu_time(jobs[job])


@cache
def _spec(file: Path) -> Spec:
    return tokweb.load(file).with_spec(padding=None, truncation=None).spec
