"""Added tokens that damage ordinary text."""

import re
from collections.abc import Iterator
from heapq import nsmallest

from tokweb.analysis.lint.vocabulary import PLACEHOLDER
from tokweb.analysis.lint.witness import all_named, ids_of, spelled_out
from tokweb.pipeline.byte_alphabet import token_bytes
from tokweb.pipeline.models.base import BYTE_TOKENS
from tokweb.results import Finding
from tokweb.results.words import counted, quoted
from tokweb.spec import ROLES
from tokweb.spec.components import is_byte_level, space_marker
from tokweb.tokenizer import Tokenizer

_WORD = re.compile(r"[^\W\d_][^\W_]*(?:[ '’-][^\W_]+)*")
# A vocabulary lists the commonest words first.
_TOKENS_TO_SEARCH = 40_000
_WORDS_TO_TRY = 5


def garbled(tok: Tokenizer) -> Iterator[Finding]:
    """Added tokens that the decoder turns into other text. Spaces and normalizing do not count."""
    pipeline, marker = tok.pipeline, space_marker(tok.spec)

    def letters(text: str) -> str:
        return "".join(text.replace(marker, " ").split())

    # SentencePiece shows the unknown token as a question mark of its own.
    unknown = tok.special["unk"].id if "unk" in tok.special else None
    # Such tokens as CTC's pad and its word delimiter are meant to decode to a space or to nothing.
    changed = [
        id
        for id, token in sorted(pipeline.added.tokens.items())
        if letters(pipeline.decode([id], False)) not in ("", letters(pipeline.added.text(id)))
        and id != unknown
        and token.content not in BYTE_TOKENS
        and id in ids_of(tok, token.content)
    ]
    if not changed:
        return
    text = pipeline.added.tokens[changed[0]].content
    decoded = pipeline.decode(ids_of(tok, text), False)
    message = (
        f"Decoding changes {counted(len(changed), 'added token')}: {all_named(tok, changed)}. "
        f"The text {quoted(text)} comes back as {quoted(decoded)}."
    )
    advice = "Leave such tokens out, or change the decoder."
    if is_byte_level(tok.spec):
        meant = text.replace("Ġ", " ").strip()
        advice = (
            "The decoder takes each character of a token for a byte, unless the token has one that "
            "stands for none, such as a space. Leave it out, or add it with its leading space: "
            f"{quoted(' ' + meant)}."
        )
    yield Finding("added token garbled", "error", message, advice)


def splitting_words(tok: Tokenizer) -> Iterator[Finding]:
    """Added tokens that match inside words. The vocabulary's own words serve as the dictionary."""
    added, marker = tok.pipeline.added, space_marker(tok.spec)
    suspects = {
        text: id
        for id, token in added.tokens.items()
        if not token.single_word and (text := added.text(id).replace(marker, " ")).strip().isalpha()
    }
    if not suspects:
        return
    lengths = set(map(len, suspects))
    holders: dict[int, list[str]] = {}
    for word in _whole_words(tok):
        spaced = f" {word} "
        parts = {spaced[at : at + size] for size in lengths for at in range(len(spaced) - size + 1)}
        for part in parts & suspects.keys():
            if part.strip() != word:
                holders.setdefault(suspects[part], []).append(word)
    shown = {id: cut for id in sorted(holders) if (cut := _cut_word(tok, id, holders[id]))}
    if not shown:
        return
    first, text = next(iter(shown.items()))
    content = quoted(added.tokens[first].content)
    yield Finding(
        "added token splits words",
        "warning",
        f"Ordinary words are cut at {counted(len(shown), 'added token')}: "
        f"{all_named(tok, list(shown))}. The text {quoted(text)} becomes "
        f"{spelled_out(tok, ids_of(tok, text))}, though the vocabulary has the word whole.",
        f"Add it as AddedToken({content}, single_word=True), or leave it out.",
    )


def _whole_words(tok: Tokenizer) -> Iterator[str]:
    """The model's tokens that start a word, as text."""
    vocab, marker = tok.pipeline.model.vocab, space_marker(tok.spec)
    tokens = nsmallest(_TOKENS_TO_SEARCH, vocab, key=vocab.__getitem__)
    if suffix := getattr(tok.spec.model, "end_of_word_suffix", ""):
        start, tokens = "", [token[: -len(suffix)] for token in tokens if token.endswith(suffix)]
    else:
        start = " " if is_byte_level(tok.spec) else marker.strip()
    if is_byte_level(tok.spec):
        tokens = [token_bytes(token).decode(errors="replace") for token in tokens]
    words = (token.removeprefix(start) for token in tokens if token.startswith(start))
    # In a script without spaces, a word may well stand inside a longer token.
    return (word for word in words if word.isalpha() and not _is_unspaced(word[0]))


def _is_unspaced(letter: str) -> bool:
    """Thai, Lao, Burmese, Khmer, Chinese and Japanese put no spaces between words."""
    return bool(re.match("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]", letter))


def _cut_word(tok: Tokenizer, id: int, words: list[str]) -> str | None:
    for word in words[:_WORDS_TO_TRY]:
        for text in (word, f" {word}", f"the {word} of"):
            if id in (ids := ids_of(tok, text)) and len(ids) > 1:
                return text
    return None


def special_words(tok: Tokenizer) -> Iterator[Finding]:
    """Words that are marked special, which decoding leaves out by default."""
    roles = {token.id for token in tok.special.values()}
    lost = [
        id
        for id, token in sorted(tok.pipeline.added.tokens.items())
        if token.special
        and len(word := token.content.strip()) > 1
        and _WORD.fullmatch(word)
        and not PLACEHOLDER.fullmatch(word)
        and not (id in roles and (word.isupper() or word in ROLES))
        and tok.pipeline.token_to_decode(id, skip_special=True) is None
        and id in ids_of(tok, _around(word))
    ]
    if lost:
        text = _around(tok.pipeline.added.tokens[lost[0]].content.strip())
        yield Finding(
            "word marked special",
            "warning",
            f"Decoding with skip_special_tokens drops {counted(len(lost), 'word')} marked special: "
            f"{all_named(tok, lost)}. The text {quoted(text)} comes back as "
            f"{quoted(tok.pipeline.decode(ids_of(tok, text), True))}.",
            "Add words with add_tokens, and not with add_special_tokens. In saved files, set "
            '"special" to false and take them off the lists of special tokens.',
        )


def _around(word: str) -> str:
    return f"I like {word} a lot"
