"""Differences in the large tables: the vocabulary, merges, scores and added tokens."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from itertools import count, pairwise
from operator import itemgetter

from tokweb import spec
from tokweb.analysis.diff_tokenizers import token_texts
from tokweb.analysis.diff_tokenizers.difference import Difference, Lead
from tokweb.analysis.diff_tokenizers.token_texts import Pair
from tokweb.results.words import counted, examples, quoted
from tokweb.tokenizer import Tokenizer

_FLAGS = [field.name for field in fields(spec.Added) if field.name not in ("content", "id")]


def leads(a: Tokenizer, b: Tokenizer) -> Iterator[Lead]:
    """The differences in the tables, each with texts made from the tokens concerned."""
    yield from _vocabulary(a, b)
    if a.spec.model is not b.spec.model:
        yield from _merges(a, b)
        yield from _scores(a, b)
    yield from _added_tokens(a, b)


def _sides(a: Tokenizer, b: Tokenizer) -> tuple[tuple[str, Tokenizer], ...]:
    return ("first", a), ("second", b)


def _vocabulary(a: Tokenizer, b: Tokenizer) -> Iterator[Lead]:
    """Added tokens count too, since formats disagree on whether the model lists them."""
    first, second = a.get_vocab(), b.get_vocab()
    if first == second:
        return
    if moved := [token for token, id in first.items() if second.get(token, id) != id]:
        moved.sort(key=first.__getitem__)
        listed = examples(moved, lambda t: f"{quoted(t)} ({first[t]} and {second[t]})")
        message = f"The ids differ for {counted(len(moved), 'token')}: {listed}."
        yield Lead(Difference("vocabulary", message), token_texts.producing(a, moved))
    for (side, tok), own, other in zip(_sides(a, b), (first, second), (second, first), strict=True):
        if extra := sorted(own.keys() - other.keys(), key=own.__getitem__):
            message = f"Only the {side} has {counted(len(extra), 'token')}: "
            message += f"{examples(extra, quoted)}."
            yield Lead(Difference("vocabulary", message), token_texts.producing(tok, extra))


def _merges(a: Tokenizer, b: Tokenizer) -> Iterator[Lead]:
    one, other = a.spec.model, b.spec.model
    if not (isinstance(one, spec.Bpe) and isinstance(other, spec.Bpe)):
        return
    written = _merge_columns(one), _merge_columns(other)
    if written[0] == written[1]:
        return
    first, second = (_ranks(*columns) for columns in written)
    for (side, tok), own, rest in zip(_sides(a, b), (first, second), (second, first), strict=True):
        if extra := [pair for pair in own if pair not in rest]:
            message = f"Only the {side} has {counted(len(extra), 'merge')}: "
            message += f"{examples(extra, _merge)}."
            yield Lead(Difference("merges", message), token_texts.merging(tok, extra))
    shared = [pair for pair in first if pair in second]
    if swaps := [(x, y) for x, y in pairwise(shared) if second[x] > second[y]]:
        early, late = swaps[0]
        message = (
            f"The order changes in {counted(len(swaps), 'place')}: {_merge(early)} comes before "
            f"{_merge(late)} in the first, and after it in the second."
        )
        yield Lead(Difference("merges", message), token_texts.competing(a, shared, second))


def _merge_columns(model: spec.Bpe) -> tuple[list[str], list[str]]:
    """The left and the right token of each merge. Other ids do not make them other merges."""
    token_of = {id: token for token, id in model.vocab.items()}.__getitem__
    return list(map(token_of, model.merges.lefts)), list(map(token_of, model.merges.rights))


def _ranks(lefts: list[str], rights: list[str]) -> dict[Pair, int]:
    """In order of rank. A merge that is listed twice has its later rank."""
    ranks = dict(zip(zip(lefts, rights, strict=True), count()))
    return ranks if len(ranks) == len(lefts) else dict(sorted(ranks.items(), key=itemgetter(1)))


def _merge(pair: Pair) -> str:
    return " + ".join(map(quoted, pair))


def _scores(a: Tokenizer, b: Tokenizer) -> Iterator[Lead]:
    if type(a.spec.model) is not type(b.spec.model):
        return
    first, second = _scored(a.spec.model), _scored(b.spec.model)
    if first == second:
        return
    changed = [token for token, score in first.items() if second.get(token, score) != score]
    if changed:
        changed.sort(key=lambda token: -abs(first[token] - second[token]))
        listed = examples(changed, lambda t: f"{quoted(t)} ({first[t]} and {second[t]})")
        message = f"The scores differ for {counted(len(changed), 'token')}: {listed}."
        yield Lead(Difference("scores", message), token_texts.producing(a, changed))
    for (side, tok), own, rest in zip(_sides(a, b), (first, second), (second, first), strict=True):
        other = b if tok is a else a
        if extra := [t for t in own if t not in rest and other.token_to_id(t) is not None]:
            message = f"Only the model of the {side} can produce {examples(extra, quoted)}."
            yield Lead(Difference("scores", message), token_texts.producing(tok, extra))


def _scored(model: spec.Model) -> Mapping[str, float]:
    """The tokens that a model with scores can find in a text."""
    if isinstance(model, spec.Unigram):
        entries = enumerate(zip(model.pieces, model.scores, strict=True))
        return dict(entry for id, entry in entries if id not in model.unmatched_ids)
    return model.scores if isinstance(model, spec.ScoredBpe) else {}


def _added_tokens(a: Tokenizer, b: Tokenizer) -> Iterator[Lead]:
    first, second = ({t.content: t for t in tok.pipeline.added.tokens.values()} for tok in (a, b))
    for (side, tok), own, rest in zip(_sides(a, b), (first, second), (second, first), strict=True):
        other = b if tok is a else a
        # A token that the other lacks altogether is a difference in the vocabulary.
        if extra := [t for t in own if t not in rest and other.token_to_id(t) is not None]:
            message = f"Only the {side} lists {counted(len(extra), 'token')} as added: "
            message += f"{examples(extra, quoted)}."
            yield Lead(Difference("added tokens", message), token_texts.producing(tok, extra))
    shared = [(token, second[content]) for content, token in first.items() if content in second]
    for flag in _FLAGS:
        if flag == "normalized" and _normalized_means_nothing(a) and _normalized_means_nothing(b):
            continue
        for side, value in (("first", True), ("second", False)):
            if changed := [
                one.content
                for one, other in shared
                if getattr(one, flag) == value != getattr(other, flag)
            ]:
                message = f"Only the {side} sets {flag} for {examples(changed, quoted)}."
                # Encoding asks whether a token is special only when told to split those.
                affects = flag != "special" or a.encode_special_tokens or b.encode_special_tokens
                difference = Difference("added tokens", message, affects)
                yield Lead(difference, token_texts.producing(a, changed))


def _normalized_means_nothing(tok: Tokenizer) -> bool:
    """With no normalizer, that flag only says which added tokens are looked for first."""
    flags = {token.normalized for token in tok.pipeline.added.tokens.values()}
    return not tok.pipeline.normalizer_specs and len(flags) < 2
