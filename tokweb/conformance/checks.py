"""What a port is asked about a text, and which answer is right.

Right ports differ in a few conventions, such as whether they apply the padding that a file stores.
A port is held to the one that most of its answers follow, and the result says which.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from tokweb.analysis.twins import twin
from tokweb.conformance.cases import Case, FramedCase
from tokweb.conformance.oracle import Oracle
from tokweb.conformance.ports.port import Answer, Port, Reply, Request
from tokweb.errors import EncodeError
from tokweb.tokenizer import Tokenizer

_TRIES_FOR_CHANCE = 8


class Question(NamedTuple):
    case: Case | FramedCase
    request: Request
    expected: Answer


@dataclass(frozen=True)
class Check:
    """One thing that a port does, under one convention."""

    name: str
    pose: Callable[[Case | FramedCase], Question]
    note: str | None = None
    """What the user should know, if the port follows this convention."""
    tolerates: Callable[[Question, Answer], bool] = lambda question, answer: False

    def is_right(self, question: Question, answer: Answer | None) -> bool:
        return answer is not None and (
            answer == question.expected or self.tolerates(question, answer)
        )


def best_fitting(
    checks: Iterator[Check], cases: Sequence[Case | FramedCase], replies: Sequence[Reply | None]
) -> Check:
    """The first of `checks` under which the fewest answers are wrong."""
    answered = [
        (case, reply.answer)
        for case, reply in zip(cases, replies, strict=True)
        if reply and reply.answer is not None
    ]
    counted = []
    for check in checks:
        wrong = sum(not check.is_right(check.pose(case), answer) for case, answer in answered)
        counted.append((wrong, check))
        if not wrong:
            break
    return min(counted, key=lambda each: each[0])[1]


def request_for_ids(case: Case | FramedCase) -> Request:
    if isinstance(case, FramedCase):
        return {"text": case.text, "pair": case.pair, "add_special_tokens": True}
    return {"text": case.text}


def of_ids(name: str, oracle: Oracle, port: Port | None, cases: Sequence[Case]) -> Iterator[Check]:
    """The plain convention first. Others are made only if they are needed."""
    tolerates, note = Check.tolerates, ""
    if _applies_dropout(oracle, port, cases):
        tolerates = partial(_spell_alike, oracle.tok)
        note = (
            "The port applies the file's BPE dropout, so only the text that its ids spell was "
            "checked. Turn dropout off in the port to check its splits and merges. "
        )

    def plain(case: Case | FramedCase) -> Question:
        return Question(case, request_for_ids(case), case.ids)

    yield Check(name, plain, note.strip() or None, tolerates)
    truncation, padding = oracle.stored.spec.truncation, oracle.stored.spec.padding
    settings = {
        "truncation": truncation and twin(oracle.tok, truncation=truncation),
        "padding": padding and twin(oracle.tok, padding=padding),
        "truncation and padding": truncation and padding and oracle.stored,
    }
    for applied, tok in settings.items():
        if tok:
            unseen = " The ids that it cuts off were not checked." if tok.spec.truncation else ""
            said = f"{note}The port applies the {applied} that the file stores.{unseen}"
            yield Check(name, partial(_laid_out, tok), said, tolerates)


def _laid_out(tok: Tokenizer, case: Case | FramedCase) -> Question:
    is_framed = isinstance(case, FramedCase)
    pair = case.pair if isinstance(case, FramedCase) else None
    try:
        ids = tok.encode(case.text, pair, add_special_tokens=is_framed).ids
    except EncodeError:
        ids = case.ids
    return Question(case, request_for_ids(case), ids)


def _applies_dropout(oracle: Oracle, port: Port | None, cases: Sequence[Case]) -> bool:
    """Whether the file asks for dropout, and the port's ids for one text are left to chance."""
    dropout = getattr(oracle.tok.spec.model, "dropout", None)
    if not dropout or port is None:
        return False
    longest = max(cases, key=lambda case: len(case.ids))
    replies = [port.ask({"text": longest.text}) for _ in range(_TRIES_FOR_CHANCE)]
    answers = {tuple(reply.answer) for reply in replies if reply and reply.answer is not None}
    # A dropout of 1 leaves nothing to chance: it skips every merge.
    return len(answers) > 1 or (dropout >= 1 and answers != {tuple(longest.ids)})


def _spell_alike(tok: Tokenizer, question: Question, answer: Answer) -> bool:
    return spelling(tok, answer) == spelling(tok, question.expected)


def spelling(tok: Tokenizer, ids: Answer) -> bytes | None:
    """The bytes that ids spell, with no decoder to tidy them. None if one has no token."""
    parts = []
    for id in ids:
        if not isinstance(id, int) or tok.pipeline.id_to_token(id) is None:
            return None
        parts.append(tok.token_bytes(id) or b"")
    return b"".join(parts)


def of_decoding(oracle: Oracle) -> Iterator[Check]:
    def pose(skip_special: bool, case: Case | FramedCase) -> Question:
        assert isinstance(case, Case)
        text = oracle.decoded(case.ids, skip_special=True) if skip_special else case.decoded
        return Question(case, {"ids": case.ids}, case.decoded if text is None else text)

    yield Check("decoding", partial(pose, False))
    note = "The port leaves special tokens out when it decodes, and was checked that way."
    yield Check("decoding", partial(pose, True), note)
