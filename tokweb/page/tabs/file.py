"""The tab about the file: its summary, findings and vocabulary, and the file in another format."""

import warnings
from dataclasses import replace
from typing import Literal, TypedDict

from tokweb.analysis import lint, summary
from tokweb.analysis.lint.stop_token import NO_JINJA
from tokweb.analysis.summary import TOKEN_TYPES
from tokweb.display.pieces import Piece, Speller
from tokweb.errors import SaveError, worded
from tokweb.formats import gguf
from tokweb.page.excerpts import shortened
from tokweb.page.findings import ShownFinding, shown_finding
from tokweb.page.remedies import ON_THE_PAGE
from tokweb.page.session import Session
from tokweb.page.tabs.shared import vocabulary_of
from tokweb.runtime.extras import require

Format = Literal["json", "gguf"]

_LONGEST_SETTING = 2000


class TokenWithRoles(TypedDict):
    roles: list[str]
    piece: Piece


class DescribedComponent(TypedDict):
    kind: str
    name: str
    settings: list[tuple[str, str]]


class FileDescription(TypedDict):
    facts: list[tuple[str, str]]
    roles: list[TokenWithRoles]
    pipeline: list[DescribedComponent]
    types: list[tuple[str, int]]
    """How many tokens there are of each type."""


class VocabularyEntry(TypedDict):
    piece: Piece
    type: str


class Conversion(TypedDict):
    refusal: str | None
    """Why the file cannot be written."""
    has_nearest: bool
    """Whether `lossy` gets past the refusal."""
    warnings: list[str]


def describe(session: Session) -> FileDescription:
    tok = session.stored()
    found, speller = summary(tok), Speller(tok)
    type_counts = vocabulary_of(session).type_counts
    return FileDescription(
        facts=found.facts(),
        roles=[
            TokenWithRoles(roles=list(token.roles), piece=speller.piece(token.id, "special"))
            for token in found.special_tokens
            if token.roles
        ],
        pipeline=[
            DescribedComponent(
                kind=part.kind,
                name=part.name,
                settings=[(key, _setting(value)) for key, value in part.settings.items()],
            )
            for part in found.pipeline
        ],
        types=[(name, type_counts[name]) for name in TOKEN_TYPES if type_counts[name]],
    )


def findings(session: Session, *, installs_jinja: bool = True) -> list[ShownFinding]:
    """Lint's findings and notes. Without Jinja2, a note says that the template was not checked."""
    tok = session.stored()
    if installs_jinja and tok.spec.chat_templates:
        require("jinja2", "checking the chat template")  # On this error, the worker fetches it.
    found = lint(tok)
    return [
        shown_finding(replace(each, advice="") if each == NO_JINJA else each)
        for each in (*found, *found.notes)
    ]


def search(session: Session, *, query: str, type: str) -> int:
    """How many entries of the vocabulary match. An empty `type` stands for all."""
    return len(_matches(session, query, type))


def entries(
    session: Session, *, query: str, type: str, start: int, end: int
) -> list[VocabularyEntry]:
    speller, types = Speller(session.stored()), vocabulary_of(session).types
    ids = _matches(session, query, type)[start:end]
    return [VocabularyEntry(piece=speller.piece(id), type=types[id]) for id in ids]


def convert(session: Session, *, format: Format, lossy: bool = False) -> Conversion:
    """Whether the tokenizer can be written in `format`; `converted` then gives the bytes."""
    try:
        _, cautions = _written(session, format, lossy)
    except SaveError as error:
        return Conversion(
            refusal=f"{error.worded(ON_THE_PAGE)}.",
            has_nearest=error.remedy == "lossy",
            warnings=[],
        )
    return Conversion(refusal=None, has_nearest=False, warnings=cautions)


def converted(session: Session, *, format: Format, lossy: bool = False) -> bytes:
    return _written(session, format, lossy)[0]


def _matches(session: Session, query: str, type: str) -> list[int]:
    vocabulary = vocabulary_of(session)
    return session.remember("matches", lambda: vocabulary.search(query, type), key=(query, type))


def _written(session: Session, format: Format, lossy: bool) -> tuple[bytes, list[str]]:
    tok = session.stored()

    def write() -> tuple[bytes, list[str]]:
        with warnings.catch_warnings(record=True, action="always") as caught:
            if format == "gguf":
                data = gguf.write(tok.spec, lossy=lossy)
            else:
                data = tok.to_str(lossy=lossy).encode()
        return data, [worded(warning.message, ON_THE_PAGE) for warning in caught or ()]

    return session.remember("written", write, key=(format, lossy))


def _setting(value: object) -> str:
    if isinstance(value, str):
        return shortened(value, _LONGEST_SETTING)
    return "null" if value is None else str(value).lower()


REQUESTS = (describe, findings, search, entries, convert, converted)
