"""Chat mode's own panels: the templates, the rendered text and the findings.

Every other panel takes the rendered text for the page's text: see `Session.texts`.
"""

import json
from bisect import bisect_right
from contextlib import suppress
from itertools import pairwise
from typing import TypedDict

from tokweb.chat import ChatError, ChatSegment, MaskError, RenderedChat, read_conversation
from tokweb.chat.template import choose_template
from tokweb.checks.render_chat import CheckedChat
from tokweb.page.batch import line_at
from tokweb.page.chat_marks import TurnMark, labels_of, trained_count
from tokweb.page.excerpts import block_count, block_span
from tokweb.page.findings import ShownFinding, shown_finding
from tokweb.page.positions import positions_of
from tokweb.page.session import Session

MOST_FINDINGS = 50


class UsualTemplate(TypedDict):
    name: str | None
    """Which of the tokenizer's own templates goes with the conversation, if any does."""


class ChatReport(TypedDict):
    blocks: int
    """Of the rendered text."""
    mask: str
    """What decides it: `tags`, `turns`, or nothing if it cannot be told."""
    findings: list[ShownFinding]
    """The first of them."""
    finding_count: int
    note_count: int
    """How many of all the findings are only notes."""
    trained: int
    trained_cut: int
    """How many of the trained tokens truncation has cut."""


class MarkedText(TypedDict):
    """A part of the rendered text that has one turn, and is trained throughout or not at all."""

    text: str
    start: int
    """In UTF-16 units."""
    mark: TurnMark


def own_templates(session: Session) -> dict[str, str]:
    """The main tokenizer's, by name."""
    return dict(session.spec().chat_templates)


def usual_template(session: Session) -> UsualTemplate:
    """This runs no template."""
    names, has_tools = {name: name for name in session.spec().chat_templates}, False
    with suppress(ChatError):
        has_tools = read_conversation(session.inputs.conversation).tools is not None
    with suppress(ChatError):
        return UsualTemplate(name=choose_template(names, None, has_tools))
    return UsualTemplate(name=None)


def report(session: Session) -> ChatReport:
    chat = _chat(session)
    kept = trained_count(session, line_at(session, 0).encoding)
    trained = 0 if kept is None else sum(chat.trained)
    findings = list(map(shown_finding, (*chat.findings, *chat.notes)))
    return ChatReport(
        blocks=block_count(chat.text),
        mask="" if kept is None else "tags" if chat.has_generation_tags else "turns",
        findings=findings[:MOST_FINDINGS],
        finding_count=len(findings),
        note_count=sum(each["severity"] == "note" for each in findings),
        trained=trained,
        trained_cut=trained - (kept or 0),
    )


def blocks(session: Session, *, start: int, end: int) -> list[list[MarkedText]]:
    """Blocks `start` to `end` of the rendered text."""
    chat, to_units = _chat(session), positions_of(session, 0).to_units
    segments = session.remember("chat segments", lambda: marked_segments(chat))

    def block(left: int, right: int) -> list[MarkedText]:
        first = bisect_right(segments, left, key=lambda each: each[0].span[1])
        last = bisect_right(segments, right - 1, key=lambda each: each[0].span[0])
        stretches = []
        for segment, mark in segments[first:last]:
            begin, stop = max(left, segment.span[0]), min(right, segment.span[1])
            stretches.append(
                MarkedText(text=chat.text[begin:stop], start=to_units(begin), mark=mark)
            )
        return stretches

    return [block(*block_span(chat.text, number)) for number in range(start, end)]


def text(session: Session) -> bytes:
    """For Copy text."""
    return _chat(session).text.encode()


def labels(session: Session) -> bytes:
    """For Copy labels: those of the ids on screen, as JSON."""
    return json.dumps(labels_of(session)).encode()


def marked_segments(chat: RenderedChat) -> list[tuple[ChatSegment, TurnMark]]:
    """The whole text. Where the turns cannot be told, generation tags may still give the mask."""
    try:
        segments, nobody = chat.segments, "template"
    except MaskError:
        edges = [0, len(chat.text)]
        with suppress(MaskError):
            edges[1:1] = [edge for span in chat.trained_spans for edge in span]
        spans = enumerate(pairwise(edges))
        segments = [ChatSegment(span, None, at % 2 == 1) for at, span in spans if span[0] < span[1]]
        nobody = ""

    def mark(segment: ChatSegment) -> TurnMark:
        role = nobody if segment.turn is None else chat.messages[segment.turn]["role"]
        return TurnMark(turn=segment.turn, role=role, trained=segment.trained)

    return [(segment, mark(segment)) for segment in segments]


def _chat(session: Session) -> CheckedChat:
    if session.chat is None:
        raise ChatError("The page is not in Chat mode.")
    return session.chat


REQUESTS = (own_templates, usual_template, report, blocks, text, labels)
