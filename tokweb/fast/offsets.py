"""Stands in for placing each token by its own word's origins, as `Pipeline.tokenize` does.

Usually every character is in exactly one token. Then a word's ids already show where its tokens
lie, and a whole text's offsets follow from adding up the tokens' sizes.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from operator import itemgetter

from tokweb.fast.models.base import FastModel
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.alignment import Origins, Span, per_byte, span_between

Details = tuple[Sequence[str], Sequence[Span], Sequence[int]]
"""A word's token strings, their spans in the word, and their sizes in characters.

The sizes are left empty if a character was dropped, or is shared by several byte tokens. This is
a plain tuple because a named one is slower to make.
"""


def details(model: FastModel, word: str, ids: Sequence[int]) -> Details:
    texts = tuple(map(model.tokens_by_id.__getitem__, ids))
    # If the tokens spell the word, they lie end to end, and the model need not run again. Byte
    # tokens could spell a word that holds their names by chance, so such a word is left to it.
    if model.spellings_are_text and "<0x" not in word:
        if texts == (word,):
            return texts, ((0, len(word)),), (len(word),)
        covered = model.covered_texts(texts)
        if "".join(covered) == word:
            sizes = tuple(map(len, covered))
            return texts, tuple(pairwise(accumulate(sizes, initial=0))), sizes
    tokens = model.tokenize(word)
    return _from_spans(word, tuple([t.text for t in tokens]), [(t.start, t.end) for t in tokens])


def byte_details(model: FastModel, word: str, ids: Sequence[int]) -> Details:
    """For a word that the model sees spelled as bytes, with spans in the word's own characters."""
    of_bytes = details(model, byte_alphabet.spell(word), ids)
    if word.isascii():
        return of_bytes
    texts, spans, _ = of_bytes
    char_at = per_byte(range(len(word)), word)
    in_characters = [(char_at[start], char_at[end - 1] + 1) for start, end in spans]
    return _from_spans(word, texts, in_characters)


def place(words: list[str], described: list[Details], origins: Origins) -> list[Span]:
    """The span in the input of every token of `words`."""
    sizes: list[int] = []
    for _, _, more in described:
        sizes += more
    # If the tokens' sizes add up to the text's length, no character was dropped or shared.
    if sum(sizes) == len(origins) and not _has_inserted(origins):
        return _end_to_end(sizes, origins)
    return _word_by_word(map(itemgetter(1), described), map(len, words), origins)


def _from_spans(word: str, texts: Sequence[str], spans: list[Span]) -> Details:
    done = 0
    for start, end in spans:
        if start != done:
            return texts, tuple(spans), ()
        done = end
    sizes = [end - start for start, end in spans] if done == len(word) else ()
    return texts, tuple(spans), tuple(sizes)


def _has_inserted(origins: Origins) -> bool:
    # A character that came from nowhere has a negative origin, and can only stand first.
    return bool(origins) and origins[0] < 0


def _end_to_end(sizes: list[int], origins: Origins) -> list[Span]:
    if isinstance(origins, range):
        return list(pairwise(accumulate(sizes, initial=origins.start)))
    at = 0
    return [(origins[at], origins[(at := at + size) - 1] + 1) for size in sizes]


def _word_by_word(
    spans: Iterable[Sequence[Span]], lengths: Iterable[int], origins: Origins
) -> list[Span]:
    if isinstance(origins, range):
        placed = zip(spans, accumulate(lengths, initial=origins.start), strict=False)
        return [(base + start, base + end) for word, base in placed for start, end in word]
    placed = zip(spans, accumulate(lengths, initial=0), strict=False)
    if _has_inserted(origins):
        return [
            span_between(origins[base + start], origins[base + end - 1])
            for word, base in placed
            for start, end in word
        ]
    return [
        (origins[base + start], origins[base + end - 1] + 1)
        for word, base in placed
        for start, end in word
    ]
