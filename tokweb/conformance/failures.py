"""From many failing cases to a few failures: one for each cause, with its smallest text."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tokweb.conformance.cases import FramedCase
from tokweb.conformance.checks import Check, Question
from tokweb.conformance.diagnosis import Diagnoser
from tokweb.conformance.diagnosis.verdict import Verdict
from tokweb.conformance.oracle import Oracle
from tokweb.conformance.ports.port import Port, Reply
from tokweb.conformance.shrink import shrink
from tokweb.conformance.verification import Failure
from tokweb.tokenizer import Tokenizer

SECONDS_TO_SHRINK = 30.0
"""Of waiting for the port, for each thing that is checked."""
_STUDIED_ANYWAY = 8
"""After so many, a case is studied only if it looks unlike all that were."""

_UNSTEADY = Verdict(
    "port",
    "unsteady",
    "Asked again, the port gave another answer. It may keep state between texts, leave something "
    "to chance, or print more than one answer for a request.",
)


class Miss(NamedTuple):
    """A question, and a reply that is not its right answer."""

    question: Question
    reply: Reply

    @property
    def text(self) -> str:
        return self.question.case.text


@dataclass
class _Group:
    verdict: Verdict
    example: Miss
    is_shrunk: bool
    count: int = 0
    shrunk_texts: list[str] = field(default_factory=list)


class Grouper:
    """`port` is None if it cannot be asked again."""

    def __init__(self, oracle: Oracle, check: Check, port: Port | None, diagnoser: Diagnoser):
        self._oracle, self._check, self._port, self._diagnoser = oracle, check, port, diagnoser
        self._groups: dict[object, _Group] = {}
        self._by_first_look: dict[object, _Group] = {}
        self._studied = 0
        self._seconds = 0.0

    def failures(
        self, misses: Sequence[Miss], on_progress: Callable[[float], object]
    ) -> list[Failure]:
        # The empty text says least about a mistake, so it goes last.
        ordered = sorted(misses, key=lambda miss: (not miss.text, len(miss.text)))
        for done, miss in enumerate(ordered):
            on_progress(done / len(ordered))
            self._group_of(miss).count += 1
        return [
            failure(self._oracle.tok, each.verdict, each.example, each.count, each.is_shrunk)
            for each in self._groups.values()
        ]

    def _group_of(self, miss: Miss) -> _Group:
        trouble, answer = miss.reply.trouble, miss.reply.answer
        if trouble is None:
            for group in self._groups.values():
                if self._diagnoser.explains(group.verdict, miss.question, answer):
                    return group
            for group in self._groups.values():
                if any(text in miss.text for text in group.shrunk_texts):
                    return group
        look = self._verdict(miss, thorough=False).key
        is_enough = trouble is not None or self._studied >= _STUDIED_ANYWAY
        if look not in self._by_first_look or not is_enough:
            self._by_first_look[look] = self._study(miss)
        return self._by_first_look[look]

    def _study(self, miss: Miss) -> _Group:
        self._studied += 1
        again = self._ask(miss.text) if self._can_shrink(miss) else None
        if again and miss.reply.trouble is None and self._is_other(miss, again):
            verdict, example, is_shrunk = _UNSTEADY, miss, False
        else:
            is_shrunk = again is not None and self._fails_alike(miss, again)
            example = self._shrunk(miss) if is_shrunk else miss
            verdict = self._verdict(example, thorough=True)
        group = self._groups.setdefault(verdict.key, _Group(verdict, example, is_shrunk))
        if 0 < len(example.text) < len(group.example.text):
            group.verdict, group.example, group.is_shrunk = verdict, example, is_shrunk
        if is_shrunk and example.text and miss.reply.trouble is None and not verdict.acted_out:
            group.shrunk_texts.append(example.text)
        return group

    def _verdict(self, miss: Miss, *, thorough: bool) -> Verdict:
        if miss.reply.trouble:
            return Verdict("port", *miss.reply.trouble)
        assert miss.reply.answer is not None
        return self._diagnoser.verdict(miss.question, miss.reply.answer, thorough=thorough)

    def _can_shrink(self, miss: Miss) -> bool:
        return not isinstance(miss.question.case, FramedCase)

    def _is_other(self, miss: Miss, again: Miss) -> bool:
        # Under dropout, two wrong answers need not be the same wrong answer.
        is_by_chance = self._check.tolerates is not Check.tolerates
        return again.reply.answer not in (None, miss.reply.answer) and not is_by_chance

    def _fails_alike(self, miss: Miss, other: Miss) -> bool:
        trouble, others = miss.reply.trouble, other.reply.trouble
        if trouble or others:
            return bool(trouble and others and trouble.cause == others.cause)
        return not self._check.is_right(other.question, other.reply.answer)

    def _shrunk(self, miss: Miss) -> Miss:
        failing = {miss.text: miss}

        def fails(text: str) -> bool:
            if (other := self._ask(text)) and self._fails_alike(miss, other):
                failing[text] = other
            return text in failing

        found = failing[shrink(miss.text, fails)]
        case = replace(found.question.case, probes=miss.question.case.probes)
        return Miss(found.question._replace(case=case), found.reply)

    def _ask(self, text: str) -> Miss | None:
        if self._port is None or self._seconds > SECONDS_TO_SHRINK:
            return None
        if (case := self._oracle.case(text, "")) is None:
            return None
        question, started = self._check.pose(case), time.monotonic()
        reply = self._port.ask(question.request)
        self._seconds += time.monotonic() - started
        return reply and Miss(question, reply)


def failure(
    tok: Tokenizer, verdict: Verdict, miss: Miss, count: int, shrunk: bool = False
) -> Failure:
    case, expected, got = miss.question.case, miss.question.expected, miss.reply.answer
    expected_tokens, got_tokens = (
        tuple(map(tok.pipeline.id_to_token, side)) if isinstance(side, list) else ()
        for side in (expected, got)
    )
    return Failure(
        case.text,
        expected,
        got,
        verdict.stage,
        verdict.cause,
        verdict.detail,
        count,
        case.probes,
        shrunk,
        case.pair if isinstance(case, FramedCase) else None,
        expected_tokens,
        got_tokens,
    )
