"""A model's tokens that text never reaches, or that reach across words."""

import re
from collections.abc import Iterator, Mapping

from tokweb import spec
from tokweb.analysis.lint.witness import all_named, ids_of, spelled_out, text_giving
from tokweb.pipeline.models.base import BYTE_TOKENS
from tokweb.results import Finding
from tokweb.results.words import counted, quoted
from tokweb.spec.components import is_byte_level, space_marker
from tokweb.tokenizer import Tokenizer
from tokweb.unicode.graphemes import graphemes

PLACEHOLDER = re.compile(r"[▁Ġ]?(<.+>|\[.+\])|madeupword\d+")
"""Markers, byte tokens and fillers such as `[unused5]`, which no merge is meant to make."""

# Published vocabularies have a few strays of each kind.
_MOST_STRAYS = 10
_MOST_PHRASES = 0.005
_TOKENS_TO_TRY = 200


def unreachable(tok: Tokenizer) -> Iterator[Finding]:
    """Tokens of a BPE model that no chain of merges makes."""
    model = tok.spec.model
    if not isinstance(model, spec.Bpe):
        return
    names, added = tok.pipeline.model.tokens_by_id, tok.pipeline.added.tokens
    lost = [
        id
        for id in sorted(_unmade(model, names))
        if id not in added and not PLACEHOLDER.fullmatch(names[id]) and names[id] != model.unk_token
    ]
    if model.ignore_merges:  # A word that is a token needs no merge.
        lost = [id for id in lost if text_giving(tok, [id]) is None]
    if len(lost) <= _MOST_STRAYS:
        return
    yield Finding(
        "unreachable tokens",
        "warning",
        f"No merge leads to {counted(len(lost), 'token')}: {all_named(tok, lost)}. No text gives "
        f"their ids, so training never reaches them.{_detour(tok, lost)}",
        "Add the merges that make them, or take them out of the model's vocabulary and add them "
        "with add_tokens. When pruning, drop each token together with those that are made from it.",
    )


def _unmade(model: spec.Bpe, names: Mapping[int, str]) -> set[int]:
    merges = model.merges
    unmade = {id for id in names.keys() - merges.results if not _is_symbol(model, names[id])}
    if unmade.isdisjoint(merges.lefts) and unmade.isdisjoint(merges.rights):
        return unmade
    # What is made only from a lost token is lost too. A merge's parts are shorter than its result.
    reached = names.keys() - merges.results - unmade
    rows = zip(merges.lefts, merges.rights, merges.results, strict=True)
    for left, right, result in sorted(rows, key=lambda row: len(_bare(model, names[row[2]]))):
        if left in reached and right in reached:
            reached.add(result)
    return names.keys() - reached


def _bare(model: spec.Bpe, token: str) -> str:
    inner = token.removeprefix(model.continuing_subword_prefix) or token
    return inner.removesuffix(model.end_of_word_suffix) or inner


def _is_symbol(model: spec.Bpe, token: str) -> bool:
    """Whether merging can start from it."""
    if model.byte_fallback and token in BYTE_TOKENS:
        return True
    bare = _bare(model, token)
    return len(graphemes(bare) if model.start_from_graphemes else bare) == 1


def _detour(tok: Tokenizer, lost: list[int]) -> str:
    for id in lost[:_TOKENS_TO_TRY]:
        text = tok.pipeline.decode([id], False)
        if "\ufffd" not in text and text.strip() and len(ids := ids_of(tok, text)) > 1:
            return f" The text {quoted(text)} becomes {spelled_out(tok, ids)}."
    return ""


def phrases(tok: Tokenizer) -> Iterator[Finding]:
    """Many tokens with a space between two letters, as training learns from unsplit text."""
    vocab, added = tok.pipeline.model.vocab, tok.pipeline.added.tokens
    space = "Ġ" if is_byte_level(tok.spec) else space_marker(tok.spec)
    # In the byte alphabet, these spell a tab, line ends and a space.
    letter = r"[^\W\d_ĉĊčĠ]" if space == "Ġ" else r"[^\W\d_]"
    spans_words = re.compile(rf"{letter}\W?{re.escape(space)}+{letter}").search
    found = sorted(
        id
        for token, id in vocab.items()
        if space in token[1:] and spans_words(token)
        if id not in added and not PLACEHOLDER.fullmatch(token)
    )
    if len(found) <= max(_MOST_STRAYS, _MOST_PHRASES * len(vocab)):
        return
    # Where the text is cut at spaces after all, no text gives such a token.
    if (shown := text_giving(tok, found)) is None:
        return
    yield Finding(
        "tokens span phrases",
        "warning",
        f"{counted(len(found), 'token')} of {len(vocab):,} span several words: "
        f"{all_named(tok, found)}. The text {quoted(shown[0])} becomes "
        f"{spelled_out(tok, ids_of(tok, shown[0]))}. A word's ids then depend on its neighbours, "
        "and phrases of the training text take the place of words.",
        "Unless that is meant, train again with a pre-tokenizer that cuts at spaces, such as "
        "Metaspace(split=True). Llama 2's does not, and train_new_from_iterator keeps it.",
    )
