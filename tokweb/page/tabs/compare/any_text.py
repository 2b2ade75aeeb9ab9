"""Compare's verdict on two tokenizers whatever the text, with all that limits it."""

from collections.abc import Iterator
from typing import Literal, TypedDict

from tokweb.analysis.diff_tokenizers import TokenizerDiff, diff_tokenizers
from tokweb.analysis.template import template_of
from tokweb.display.pieces import Piece, Speller
from tokweb.display.settings import Reader
from tokweb.page.session import Session
from tokweb.tokenizer import Tokenizer, bare

_AROUND_DIFFERENCE = 6
_READS: dict[Reader, str] = {
    "file": "As their files say",
    "transformers": "As transformers loads them",
}

Slots = tuple[str, str]


class Witness(TypedDict):
    """A short text, or a pair, on which two tokenizers give other ids."""

    texts: list[str]
    pieces: list[list[Piece]]
    """Each one's tokens around the first difference."""


class FileVerdict(TypedDict):
    """How a tokenizer differs from the first one, whatever the text."""

    kind: Literal["same", "same but", "corners", "may differ", "different"]
    """`same` only if there is no exception. `corners` if a GGUF file's are the only ones."""
    witness: Witness | None
    exceptions: list[str]
    """A sentence for each other way in which what a model gets may differ."""
    differences: list[tuple[str, str]]
    """The part that differs, and how."""


def file_verdict(session: Session, slots: Slots) -> FileVerdict:
    reader = session.settings.reader
    diff = _diff(session, slots, reader)
    exceptions = list(_exceptions(session, slots, diff))
    verdict = FileVerdict(
        kind="may differ" if diff.parts_affecting_ids else "same but" if exceptions else "same",
        witness=None,
        exceptions=exceptions,
        differences=[(each.part, each.message) for each in diff.differences],
    )
    if diff.corners and not diff.parts_affecting_ids:
        verdict["kind"] = "same but" if exceptions else "corners"
        exceptions += [corner.message for corner in diff.corners]
    if texts := list(diff.pair_witness or ()) if diff.witness is None else [diff.witness]:
        index = diff.index or 0
        shown = slice(max(0, index - _AROUND_DIFFERENCE), index + _AROUND_DIFFERENCE)
        sides = zip(map(Speller, _as_loaded(session, slots, reader)), diff.ids, strict=True)
        pieces = [list(map(speller.piece, ids[shown])) for speller, ids in sides]
        verdict["kind"] = "different"
        verdict["witness"] = Witness(texts=texts, pieces=pieces)
    return verdict


def has_two_readers(session: Session, slots: list[str] | Slots) -> bool:
    """Whether transformers has a view of its own of any of these tokenizers."""
    return any(session.in_transformers(slot)[0] is not None for slot in slots)


def _as_loaded(session: Session, slots: Slots, reader: Reader) -> list[Tokenizer]:
    """Without Lowercase, which can make two files differ or agree although they do not.

    Stored padding is left off too: every text would differ, which would hide a worse difference.
    """
    return [bare(session.stored(slot, reader)) for slot in slots]


def _diff(session: Session, slots: Slots, reader: Reader) -> TokenizerDiff:
    def compute() -> TokenizerDiff:
        a, b = _as_loaded(session, slots, reader)
        return diff_tokenizers(a, b, on_progress=lambda done: session.progress("Comparing", done))

    return session.remember_about(slots, "file verdict", compute, reader)


def _exceptions(session: Session, slots: Slots, diff: TokenizerDiff) -> Iterator[str]:
    reader = session.settings.reader
    ours, theirs = map(session.spec, slots)
    if stored := [n for n in ("padding", "truncation") if getattr(ours, n) != getattr(theirs, n)]:
        yield f"The files store different {' and '.join(stored)}, which is left off here."
    if reader == "transformers":
        for name, slot in zip(("A", "This one"), slots, strict=True):
            if problem := session.in_transformers(slot)[1]:
                yield f"{name} is used as its file says, and transformers may differ: {problem}."
    if diff.parts_affecting_ids:
        return
    a, b = _as_loaded(session, slots, reader)
    if any(template_of(a, pair=pair) != template_of(b, pair=pair) for pair in (False, True)):
        yield "Their type ids differ."
    if session.chat and ours.chat_templates != theirs.chat_templates:
        yield "Their chat templates differ, so a conversation may become another text."
    other: Reader = "transformers" if reader == "file" else "file"
    if has_two_readers(session, slots) and _diff(session, slots, other).ids:
        yield f"{_READS[other]}, they give different ids."
