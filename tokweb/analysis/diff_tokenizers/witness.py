"""The search for a short text on which two tokenizers' ids differ."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from tokweb.analysis.diff_tokenizers import stage_texts
from tokweb.analysis.diff_tokenizers.difference import Lead
from tokweb.errors import EncodeError
from tokweb.tokenizer import Tokenizer

MOST_TEXTS = 30_000
"""The search gives up after so many texts. A count, unlike a time, makes the result repeatable."""

_TEXTS_PER_TURN = 50
_MOST_SHORTENINGS = 200


def find_witness(
    a: Tokenizer, b: Tokenizer, leads: Sequence[Lead], on_progress: Callable[[float], object]
) -> str | None:
    """The first of the leads' texts on which the ids differ, made as short as it can be."""

    def differ(text: str) -> bool:
        try:
            return a.encode(text).ids != b.encode(text).ids
        except EncodeError:
            return False

    sources = [lead.texts for lead in leads if lead.difference.affects_ids]
    if not sources:
        return None
    texts = chain(stage_texts.PLAIN, _in_turns([*sources, stage_texts.runs()]))
    for done, text in enumerate(islice(_once_each(texts), MOST_TEXTS)):
        if done % 1000 == 0:
            on_progress(done / MOST_TEXTS)
        if differ(text):
            return _shortened(text, differ)
    return None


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
            if shorter and differ(shorter):
                text = shorter
            end, tries = end - size, tries - 1
        if size > 1 or text == before:
            size //= 2
    return text
