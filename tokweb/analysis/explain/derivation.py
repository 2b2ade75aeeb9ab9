"""How the model got from one word to its tokens."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tokweb.pipeline.alignment import Span
from tokweb.pipeline.models.base import Model, ModelToken
from tokweb.pipeline.models.bpe import Bpe
from tokweb.pipeline.models.scored_bpe import ScoredBpe
from tokweb.pipeline.models.unigram import Unigram
from tokweb.pipeline.models.wordpiece import WordPiece


@dataclass(frozen=True, slots=True)
class Merge:
    """`left` and `right` became `result`, which covers `symbols[start:end]` of the word."""

    left: str
    right: str
    result: str
    rank: int
    start: int
    end: int
    score: float | None = None
    """Set where the file orders merges by score; `rank` is then the score's place."""


@dataclass(frozen=True, slots=True)
class Match:
    """The longest `token` that `rest` starts with; None if it starts with no token at all."""

    rest: str
    token: str | None


@dataclass(frozen=True, slots=True)
class PathStep:
    """One piece on the best path. It is not `known` if the unknown token stands in for it."""

    piece: str
    score: float
    known: bool


class Derivation(NamedTuple):
    """A word's tokens, with the working that suits the model's `method`."""

    method: str
    tokens: list[ModelToken]
    steps: list[Span]
    """For each token, its range of `symbols`, `matches` or `path`."""
    symbols: tuple[str, ...] = ()
    merges: tuple[Merge, ...] = ()
    matches: tuple[Match, ...] = ()
    path: tuple[PathStep, ...] = ()


# `Match.rest` is cut here, or one long word would take quadratic space.
_REST = 100


def derive(model: Model, word: str) -> Derivation:
    """Tokenize `word`, and keep the steps by which `model` did it."""
    tokens = model.tokenize(word)
    if isinstance(model, Bpe | ScoredBpe):
        return _by_merges(model, word, tokens)
    if isinstance(model, WordPiece):
        return _by_longest_match(model, word, tokens)
    if isinstance(model, Unigram):
        return _by_best_path(model, word, tokens)
    return Derivation("whole word", tokens, [(0, 0)] * len(tokens))


def _by_merges(model: Bpe | ScoredBpe, word: str, tokens: list[ModelToken]) -> Derivation:
    start, steps = model.trace(word)
    whole = model.vocab if isinstance(model, Bpe) else model.spec.scores
    if model.spec.ignore_merges and word in whole:
        return Derivation("whole word", tokens, [(0, 0)])
    symbols = tuple(symbol.text for symbol in start)
    texts, ends = list(symbols), list(range(1, len(symbols) + 1))
    merges = []
    for left, right, rank in steps:
        if isinstance(model, Bpe):
            result, score = model.tokens_by_id[model.spec.merges.results[rank]], None
        else:
            result = texts[left] + texts[right]
            score = model.spec.scores[result]
        merges.append(Merge(texts[left], texts[right], result, rank, left, ends[right], score))
        texts[left], ends[left] = result, ends[right]
    if isinstance(model, Bpe):
        joined = {step.right for step in steps}
        ranges = [(at, ends[at]) for at in range(len(symbols)) if at not in joined]
    else:
        ranges = [(token.start, token.end) for token in tokens]
    return Derivation("merges", tokens, ranges, symbols, tuple(merges))


def _by_longest_match(model: WordPiece, word: str, tokens: list[ModelToken]) -> Derivation:
    prefix = model.spec.continuing_subword_prefix
    if model.is_too_long(word):
        return Derivation("too long", tokens, [(0, 0)])

    def rest(start: int) -> str:
        cut = "…" if len(word) > start + _REST else ""
        return (prefix if start else "") + word[start : start + _REST] + cut

    found = list(model.matches(word))
    matches = tuple(Match(rest(token.start), token.text) for token in found)
    if (reached := found[-1].end if found else 0) < len(word):
        # These are the matches that the model threw away when it gave the word up.
        matches += (Match(rest(reached), None),)
        return Derivation("longest match", tokens, [(0, len(matches))], matches=matches)
    ranges = list(pairwise(range(len(tokens) + 1)))
    return Derivation("longest match", tokens, ranges, matches=matches)


def _by_best_path(model: Unigram, word: str, tokens: list[ModelToken]) -> Derivation:
    found = model.best_path(word)
    step_at = {step.start: at for at, (step, _) in enumerate(found)} | {len(word): len(found)}
    pieces = model.spec.pieces
    path = tuple(PathStep(step.text, score, pieces[step.id] == step.text) for step, score in found)
    ranges = [(step_at[token.start], step_at[token.end]) for token in tokens]
    return Derivation("best path", tokens, ranges, path=path)
