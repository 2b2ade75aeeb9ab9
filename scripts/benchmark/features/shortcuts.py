"""What each shortcut in tokweb/fast buys: the same job with it and without it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from math import inf
from typing import Any, NamedTuple
from unittest.mock import patch

import tokweb
from scripts.benchmark import corpus
from scripts.benchmark.timing import cpu_timed
from scripts.benchmark.workspace import TOKENIZERS
from tests.support import real_files
from tokweb.fast import blocks, byte_words, offsets, pipeline, row_blocks, sentencepiece
from tokweb.fast.added_tokens import FastMatcher
from tokweb.fast.memo import Memo
from tokweb.fast.models import bpe, cuts, merging, unigram, wordpiece
from tokweb.fast.models.base import FastModel
from tokweb.pipeline.added_tokens import Matcher
from tokweb.pipeline.models.unigram import Unigram
from tokweb.pipeline.pipeline import Pipeline
from tokweb.pipeline.sentencepiece import Rules
from tokweb.pipeline.stages import PLAIN
from tokweb.spec import Spec

SIZE = 300_000

Job = Callable[[str, str], float]


def cold(name: str, text: str) -> float:
    tok = _fresh(name)
    return _seconds(lambda: tok.encode(text).ids)


def edited(name: str, text: str) -> float:
    tok = _fresh(name)
    tok.encode(text)
    return _seconds(lambda: tok.encode(corpus.edited(text)).ids)


def with_offsets(name: str, text: str) -> float:
    encoding = _fresh(name).encode(text)
    return _seconds(lambda: encoding.offsets)


def decode(name: str, text: str) -> float:
    tok = _fresh(name)
    ids = tok.encode(text).ids
    return _seconds(lambda: tok.decode(ids))


def load(name: str, text: str) -> float:
    return _seconds(lambda: tokweb.load(real_files.tokenizer_json(TOKENIZERS[name])))


class Shortcut(NamedTuple):
    name: str
    removal: AbstractContextManager[Any]
    job: Job
    tokenizer: str
    text: str


def _plain(field: str) -> AbstractContextManager[Any]:
    return patch.object(pipeline, "FAST", pipeline.FAST._replace(**{field: getattr(PLAIN, field)}))


def _each_alone(model: type) -> AbstractContextManager[Any]:
    return patch.object(model, "ids_of_each", FastModel.ids_of_each)


def _forgetful(memo: Memo[Any], keys: Any) -> dict[str, Any]:
    keys = list(keys)
    return dict(zip(keys, memo._compute(keys), strict=True))


def _spelled_first(model: FastModel, byte_ids: Any, words: list[str]) -> list[tuple[int, ...]]:
    return model.ids_of_each(byte_words.spell_each(words))


def _tokenized(model: FastModel, word: str, ids: Any) -> offsets.Details:
    tokens = model.tokenize(word)
    return [token.text for token in tokens], [(token.start, token.end) for token in tokens], ()


SHORTCUTS = (
    Shortcut("memo", patch.object(Memo, "table", _forgetful), cold, "bert", "english"),
    Shortcut("blocks", patch.object(blocks, "BLOCK_SIZE", inf), edited, "gpt2", "english"),
    Shortcut("offsets", patch.object(offsets, "details", _tokenized), with_offsets, "xlmr", "code"),
    Shortcut(
        "added_tokens",
        patch.multiple(FastMatcher, split=Matcher.split, candidates=Matcher.candidates),
        cold,
        "siglip2",
        "code",
    ),
    Shortcut("normalizers", _plain("normalizer"), cold, "bert", "languages"),
    Shortcut("pre_tokenizers", _plain("steps"), cold, "bert", "english"),
    Shortcut(
        "pipeline, each id once",
        patch.object(pipeline.FastPipeline, "decoder_input", Pipeline.decoder_input),
        decode,
        "gpt2",
        "english",
    ),
    Shortcut("decoders, each token once", _plain("decoder"), decode, "bert", "english"),
    Shortcut("decoders, all bytes at once", _plain("decoder"), decode, "gpt2", "english"),
    Shortcut(
        "sentencepiece",
        patch.object(sentencepiece.FastRules, "apply", Rules.apply),
        cold,
        "t5.model",
        "code",
    ),
    Shortcut(
        "byte_words",
        patch.object(byte_words, "_merged", _spelled_first),
        cold,
        "gpt2",
        "languages",
    ),
    Shortcut("byte_cuts", patch.object(byte_words, "WIDE_WORD", inf), cold, "llama3", "cjk"),
    Shortcut("models/bpe", patch.object(bpe, "SHORT_WORD", 0), cold, "gpt2", "languages"),
    Shortcut("models/merging", patch.object(merging, "WINDOW", inf), cold, "gpt2", "one word"),
    Shortcut("models/pair_ranks", patch.object(bpe, "FEW_MERGES", inf), cold, "siglip2", "line"),
    Shortcut("models/cuts", patch.object(bpe.FastBpe, "cuts", None), cold, "siglip2", "english"),
    Shortcut(
        "models/cuts, at signs",
        patch.object(cuts.Cuts, "at_signs", lambda self, word: [word]),
        cold,
        "siglip2",
        "code",
    ),
    Shortcut(
        "models/unigram_search",
        patch.object(unigram.FastUnigram, "_search", None),
        cold,
        "xlmr",
        "languages",
    ),
    Shortcut(
        "models/unigram",
        patch.object(unigram.FastUnigram, "reaches", Unigram.reaches),
        cold,
        "t5.model",
        "code",
    ),
    Shortcut("models/wordpiece", _each_alone(wordpiece.FastWordPiece), cold, "bert", "languages"),
    Shortcut(
        "row_blocks",
        patch.object(row_blocks, "parse_around", lambda *_: None),
        load,
        "siglip2",
        "line",
    ),
)


def report(repeat: int) -> str:
    """The least CPU time of `repeat` rounds, in a case that the shortcut is there for."""
    rows = ["| In `fast/` | Case | With | Without | Gain |", "|---|---|--:|--:|--:|"]
    for name, removal, job, tokenizer, text in SHORTCUTS:
        kept = removed = inf
        for _ in range(repeat):
            kept = min(kept, job(tokenizer, _text(text)))
            with removal:
                removed = min(removed, job(tokenizer, _text(text)))
        case = ", ".join([tokenizer, text, job.__name__.replace("_", " ")])
        figures = f"{kept * 1000:,.0f} ms | {removed * 1000:,.0f} ms | {removed / kept:.2f}×"
        rows.append(f"| `{name}` | {case} | {figures} |")
    return "\n".join(rows)


def _text(name: str) -> str:
    if name == "one word":
        return "".join(filter(str.isalpha, corpus.text("english", 1_400_000)))
    return "A line of text." if name == "line" else corpus.text(name, SIZE)


@cache
def _spec(name: str) -> Spec:
    if name == "t5.model":
        return tokweb.load(real_files.hub_file("t5-small", "spiece.model")).spec
    tok = tokweb.load(real_files.tokenizer_json(TOKENIZERS[name]))
    return tok.with_spec(padding=None, truncation=None).spec


def _fresh(name: str) -> tokweb.Tokenizer:
    """With empty caches, and no table built yet."""
    return tokweb.Tokenizer(_spec(name))


def _seconds(action: Callable[[], object]) -> float:
    return cpu_timed(action)[0]
