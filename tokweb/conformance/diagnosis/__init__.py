"""Which stage of a port differs, and what the likely mistake is.

`settings` has mistakes that tokweb can act out. One is named only if it gives the port's ids on the
failing text and on every case that passed. Otherwise `evidence` goes by the failing text alone.
"""

from collections.abc import Sequence
from functools import cached_property

from tokweb.conformance.cases import FramedCase
from tokweb.conformance.checks import Question
from tokweb.conformance.diagnosis import decoding, settings
from tokweb.conformance.diagnosis.evidence import Evidence
from tokweb.conformance.diagnosis.verdict import Verdict
from tokweb.conformance.oracle import Oracle
from tokweb.conformance.ports.port import Answer
from tokweb.conformance.probes.probe import spread

_LONGEST_WITNESS = 400
_MOST_PASSED = 2_000
_MOST_WRONG = 60


class Diagnoser:
    """For the answers of one port: those that `passed`, and the `wrong` ones."""

    def __init__(
        self,
        oracle: Oracle,
        passed: Sequence[Question],
        wrong: Sequence[tuple[Question, Answer | None]],
    ) -> None:
        self._oracle = oracle
        # Where the port truncates, its answer vouches for only the start of a text.
        whole = [each.case for each in passed if len(each.expected) >= len(each.case.ids)]
        self._passed = spread([c for c in whole if len(c.text) < _LONGEST_WITNESS], _MOST_PASSED)
        self._wrong = spread(
            [w for w in wrong if len(w[0].case.text) < _LONGEST_WITNESS], _MOST_WRONG
        )
        self._holds: dict[Verdict, bool] = {}

    @cached_property
    def _suspects(self) -> list[Verdict]:
        return list(settings.suspects(self._oracle.tok))

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._oracle.tok)

    def verdict(self, question: Question, answer: Answer, *, thorough: bool) -> Verdict:
        """Without `thorough`, a first look, which is quick enough to take at every case."""
        case = question.case
        if isinstance(answer, str):
            return decoding.verdict(str(question.expected), answer)
        if isinstance(case, FramedCase):
            return _framing(case, answer)
        got = self._unpadded(question, answer)
        if not thorough:
            return self._evidence.verdict(case.text, case.ids, got, thorough=False)
        fitting = [each for each in self._suspects if self.explains(each, question, answer)]
        if confirmed := list(filter(self._holds_elsewhere, fitting)):
            return max(
                confirmed, key=lambda each: sum(self.explains(each, *w) for w in self._wrong)
            )
        return self._evidence.verdict(case.text, case.ids, got, thorough=True, fitting=fitting)

    def explains(self, verdict: Verdict, question: Question, answer: Answer | None) -> bool:
        """Whether acting out the mistake gives this answer."""
        if verdict.acted_out is None or not isinstance(answer, list):
            return False
        ids, got = verdict.acted_out(question.case.text), self._unpadded(question, answer)
        is_truncated = len(question.expected) < len(question.case.ids)
        return ids is not None and (ids[: len(got)] if is_truncated else ids) == got

    def _holds_elsewhere(self, suspect: Verdict) -> bool:
        if suspect not in self._holds and (ids := suspect.acted_out):
            self._holds[suspect] = all(ids(case.text) == case.ids for case in self._passed)
        return self._holds[suspect]

    def _unpadded(self, question: Question, ids: list[int]) -> list[int]:
        padding = self._oracle.stored.spec.padding
        if padding is None or len(question.expected) <= len(question.case.ids):
            return ids
        own = [at for at, id in enumerate(ids) if id != padding.pad_id]
        if not own:
            return []
        return ids[: own[-1] + 1] if padding.direction == "right" else ids[own[0] :]


def _framing(case: FramedCase, got: list[int]) -> Verdict:
    if len(got) < len(case.ids):
        return Verdict("post-processor", "tokens missing", "There are fewer ids than should be.")
    if len(got) > len(case.ids):
        return Verdict("post-processor", "tokens added", "There are more ids than should be.")
    return Verdict("post-processor", "other tokens", "The ids are as many, but not the same.")
