"""The vectors for a port, and the port's answers to them."""

from typing import Literal, TypedDict

from tokweb.conformance.cases import Vectors
from tokweb.conformance.ports.port import Answer
from tokweb.conformance.vectors import vectors as make_vectors
from tokweb.conformance.verification import Failure
from tokweb.conformance.verify import verify_answers
from tokweb.display.pieces import Piece, Speller
from tokweb.page.session import MAIN, Session
from tokweb.tokenizer import AnyTokenizer

_IDS_BEFORE, _IDS_AFTER = 3, 7
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 20, 40


class PortSide(TypedDict):
    """One side around the first difference: tokens, or decoded text."""

    pieces: list[Piece]
    text: str | None
    is_cut_before: bool
    is_cut_after: bool


class PortFailure(TypedDict):
    title: str
    detail: str
    text: str | None
    """None if the failure is about the file as a whole."""
    expected: PortSide | None
    got: PortSide | None


class PortVerdict(TypedDict):
    ok: bool
    headline: str
    failures: list[PortFailure]
    notes: list[str]
    lowercase: bool
    """Whether the ids are those of the page's Lowercase setting, as a file's may be."""


def vectors(session: Session, *, format: Literal["jsonl", "inp", "out"]) -> bytes:
    made = _vectors(session)
    return made.to_jsonl() if format == "jsonl" else made.to_llama_cpp()[format == "out"]


def answers(session: Session) -> PortVerdict:
    """Judge the one file that came with the request."""
    [(name, file)] = session.files.items()
    result = verify_answers(
        _as_loaded(session),
        file.read(),
        name,
        vectors=_vectors(session),
        on_progress=lambda done: session.progress("Checking the answers", done),
    )
    speller = Speller(session.stored())
    return PortVerdict(
        ok=result.ok,
        headline=result.headline,
        failures=[_shown(failure, speller) for failure in result.failures],
        notes=list(result.notes),
        lowercase=session.stored().lowercase,
    )


def _as_loaded(session: Session) -> AnyTokenizer:
    """Without the page's settings, so that `tokweb vectors` makes the same cases."""
    theirs = session.in_transformers()[0] if session.settings.reader == "transformers" else None
    return session.stored() if theirs is None else theirs


def _vectors(session: Session) -> Vectors:
    def make() -> Vectors:
        return make_vectors(
            _as_loaded(session), on_progress=lambda done: session.progress("Making vectors", done)
        )

    return session.remember_about((MAIN,), "vectors", make)


def _shown(failure: Failure, speller: Speller) -> PortFailure:
    def side(answer: Answer | None) -> PortSide | None:
        if answer is None:
            return None
        is_text = isinstance(answer, str)
        start = max(failure.index - (_CHARACTERS_BEFORE if is_text else _IDS_BEFORE), 0)
        stop = failure.index + (_CHARACTERS_AFTER if is_text else _IDS_AFTER)
        part = answer[start:stop]
        return PortSide(
            pieces=[] if isinstance(part, str) else list(map(speller.piece, part)),
            text=part if isinstance(part, str) else None,
            is_cut_before=start > 0,
            is_cut_after=stop < len(answer),
        )

    return PortFailure(
        title=failure.title,
        detail=failure.detail,
        text=None if failure.expected is None else failure.text,
        expected=side(failure.expected),
        got=side(failure.got),
    )


REQUESTS = (vectors, answers)
