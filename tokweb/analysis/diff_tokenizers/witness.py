"""The search for a short text on which two tokenizers' ids differ."""

import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from tokweb.analysis.diff_tokenizers import stage_texts
from tokweb.analysis.diff_tokenizers.difference import Lead
from tokweb.errors import EncodeError
from tokweb.tokenizer import Tokenizer

MOST_TEXTS = 30_000
"""The search gives up after so many texts. A count, unlike a time, makes the result repeatable."""

_TEXTS_PER_TURN = 50
_TEXTS_PER_BATCH = 200
_MOST_SHORTENINGS = 200


def search(a: Tokenizer, b: Tokenizer, leads: Sequence[Lead]) -> Iterator[str | float]:
    """Try the leads' texts, yielding now and then the fraction that is done.

    A text on which the ids differ is made as short as it can be and yielded last.
    """
    differ = partial(_differ, a, b)
    sources = [lead.texts for lead in leads if lead.difference.affects_ids]
    if not sources:
        return
    # In a batch, padding to the longest could hide a difference, so these go alone.
    found = next(filter(differ, stage_texts.PLAIN), None)
    texts = _once_each(_in_turns([*sources, stage_texts.runs()]))
    for done in range(0, MOST_TEXTS, _TEXTS_PER_BATCH):
        if found or not (batch := list(islice(texts, _TEXTS_PER_BATCH))):
            break
        yield done / MOST_TEXTS
        if not _agree(a, b, batch):
            found = next(filter(differ, batch), None)
    if found:
        yield _shortened(found, differ)


def search_pairs(a: Tokenizer, b: Tokenizer, leads: Sequence[Lead]) -> tuple[str, str] | None:
    """The first of the leads' pairs of texts on which the ids differ."""
    pairs = (pair for lead in leads if lead.difference.affects_ids for pair in lead.pairs)
    return next((pair for pair in pairs if _differ(a, b, *pair)), None)


def _differ(a: Tokenizer, b: Tokenizer, text: str, pair: str | None = None) -> bool:
    try:
        return a.encode(text, pair).ids != b.encode(text, pair).ids
    except EncodeError:
        return False


def _agree(a: Tokenizer, b: Tokenizer, batch: list[str]) -> bool:
    """Nearly all texts agree, and a batch shows that sooner than its texts do one by one."""
    try:
        return [e.ids for e in a.encode_batch(batch)] == [e.ids for e in b.encode_batch(batch)]
    except EncodeError:
        return False


def _in_turns(sources: Iterable[Iterable[str]]) -> Iterator[str]:
    """A few texts from each in turn, so that a fruitless lead cannot use up the search."""
    waiting = deque(map(iter, sources))
    while waiting:
        if texts := list(islice(waiting[0], _TEXTS_PER_TURN)):
            yield from texts
            waiting.rotate(-1)
        else:
            waiting.popleft()


def _once_each(texts: Iterable[str]) -> Iterator[str]:
    seen = {""}
    for text in texts:
        if text not in seen:
            seen.add(text)
            yield text


def _shortened(text: str, differ: Callable[[str], bool]) -> str:
    """Take out halves, then quarters, and so on down to characters, while the ids still differ."""
    size, tries = len(text) // 2, _MOST_SHORTENINGS
    while size and tries:
        before, end = text, len(text)
        while end > 0 and tries:
            shorter = text[: max(end - size, 0)] + text[end:]
            if (
                shorter
                and (_opens_with_mark(text) or not _opens_with_mark(shorter))
                and differ(shorter)
            ):
                text = shorter
            end, tries = end - size, tries - 1
        if size > 1 or text == before:
            size //= 2
    return text


def _opens_with_mark(text: str) -> bool:
    """A combining mark with no letter to sit on is hard to read, and is in nobody's text."""
    return unicodedata.category(text[0]).startswith("M")
