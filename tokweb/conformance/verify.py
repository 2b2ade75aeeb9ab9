"""A port against the vectors of its tokenizer."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tokweb.conformance import checks
from tokweb.conformance.cases import Case, FramedCase, Vectors
from tokweb.conformance.checks import Check, Question
from tokweb.conformance.diagnosis import Diagnoser
from tokweb.conformance.diagnosis.verdict import Verdict
from tokweb.conformance.failures import Grouper, Miss, failure
from tokweb.conformance.oracle import Oracle
from tokweb.conformance.ports import answers_file
from tokweb.conformance.ports.functions import Functions
from tokweb.conformance.ports.port import Port, Reply, Trouble
from tokweb.conformance.vectors import vectors as make_vectors
from tokweb.conformance.verification import Failure, Stage, Verification
from tokweb.errors import SettingError
from tokweb.tokenizer import AnyTokenizer

Progress = Callable[[float], object]


def verify(
    tok: AnyTokenizer,
    encode: Callable[[str], Any],
    *,
    decode: Callable[[list[int]], Any] | None = None,
    framed: Callable[[str, str | None], Any] | None = None,
    vectors: Vectors | None = None,
) -> Verification:
    """Run a port of `tok` on its vectors, and shrink and explain what fails.

    `encode` takes a text and gives its ids, with no special tokens added. `decode` takes ids and
    gives their text. `framed` takes a text and a second one or None, and gives their ids with the
    special tokens added. `vectors` are those of `tok`, if they are made already.

    ```python
    verify(tok, lambda text: port.encode(text, add_special_tokens=False).ids).ok
    ```
    """
    for name, function in {"encode": encode, "decode": decode, "framed": framed}.items():
        if not callable(function) and (function is not None or name == "encode"):
            raise TypeError(f"{name} must be a function, not {type(function).__name__}")
    port = Functions(encode, decode, framed)
    run = _Run(tok, vectors, port)
    run.ask(decodes=decode is not None, frames=framed is not None)
    return run.result()


def verify_command(
    tok: AnyTokenizer,
    command: str,
    *,
    decodes: bool = False,
    frames: bool = False,
    timeout: float | None = None,
    vectors: Vectors | None = None,
) -> Verification:
    """Like `verify`, for a shell command that speaks the protocol of docs/porting.md."""
    # Pyodide has no processes.
    from tokweb.conformance.ports.command import TIMEOUT, TOO_MANY_ANSWERS, Command

    with Command(command, TIMEOUT if timeout is None else timeout) as port:
        run = _Run(tok, vectors, port)
        run.ask(decodes=decodes, frames=frames)
        if leftover := port.leftover():
            first_wrong = run.withdraw_blame() if leftover.cause == TOO_MANY_ANSWERS else None
            run.add_fault("port", first_wrong, leftover)
    if port.waits_for_the_end:
        run.notes.append(
            "The port answered only once its input had ended, so it was started more than once. "
            "Flush the output after each line; or, if it is slow to start, raise the timeout."
        )
    return run.result()


def verify_answers(
    tok: AnyTokenizer,
    data: bytes,
    name: str,
    *,
    vectors: Vectors | None = None,
    on_progress: Progress | None = None,
) -> Verification:
    """Like `verify`, for the content of a file of answers. Nothing can be shrunk."""
    run = _Run(tok, vectors, None, on_progress)
    answers = answers_file.read(data, name, run.vectors)
    for case, trouble in answers.faults:
        run.add_fault("answers", case, trouble)
    run.judge_ids("ids", run.vectors, answers.ids)
    if answers.decoded is not None:
        run.judge(checks.of_decoding(run.oracle), run.vectors, answers.decoded)
    return run.result()


class _Run:
    def __init__(
        self,
        tok: AnyTokenizer,
        vectors: Vectors | None,
        port: Port | None,
        on_progress: Progress | None = None,
    ) -> None:
        self.oracle = Oracle(tok)
        self.vectors = make_vectors(tok) if vectors is None else self._checked(vectors)
        self.notes: list[str] = []
        self._port = port
        self._on_progress = on_progress or (lambda fraction: None)
        self._failures: list[Failure] = []
        self._names: list[str] = []
        self._not_asked: list[Question] = []
        self._first_wrong: Case | FramedCase | None = None
        self._cases = self._passed = self._unanswered = 0

    def _checked(self, vectors: Vectors) -> Vectors:
        if not isinstance(vectors, Vectors):
            raise TypeError(
                f"vectors must come from tokweb.vectors, not be a {type(vectors).__name__}"
            )
        sample = vectors[:: len(vectors) // 100 + 1]
        if not sample or any(self.oracle.ids(case.text) != case.ids for case in sample):
            raise SettingError("these vectors were not made for this tokenizer")
        return vectors

    def ask(self, *, decodes: bool, frames: bool) -> None:
        assert self._port is not None
        requests = list(map(checks.request_for_ids, self.vectors))
        self.judge_ids("ids", self.vectors, self._port.ask_each(requests, self._on_progress))
        if decodes:
            requests = [{"ids": case.ids} for case in self.vectors]
            replies = self._port.ask_each(requests, self._on_progress)
            self.judge(checks.of_decoding(self.oracle), self.vectors, replies)
        if frames:
            requests = list(map(checks.request_for_ids, self.vectors.framed))
            replies = self._port.ask_each(requests, self._on_progress)
            self.judge_ids("post-processor", self.vectors.framed, replies)

    def judge_ids(
        self, name: str, cases: Sequence[Case | FramedCase], replies: Sequence[Reply | None]
    ) -> None:
        self.judge(checks.of_ids(name, self.oracle, self._port, self.vectors), cases, replies)

    def judge(
        self,
        conventions: Iterator[Check],
        cases: Sequence[Case | FramedCase],
        replies: Sequence[Reply | None],
    ) -> None:
        check = checks.best_fitting(conventions, cases, replies)
        passed: list[Question] = []
        misses: list[Miss] = []
        noisy: list[Miss] = []
        for question, reply in zip(map(check.pose, cases), replies, strict=True):
            self._unanswered += reply is None or reply.answer is None
            if reply is None:
                self._not_asked.append(question)
                continue
            if reply.noise:
                noisy.append(Miss(question, Reply(trouble=reply.noise)))
            if check.is_right(question, reply.answer):
                passed.append(question)
            else:
                misses.append(Miss(question, reply))
        answered = (miss.question.case for miss in misses if miss.reply.answer is not None)
        self._first_wrong = self._first_wrong or next(answered, None)
        self._cases += len(cases)
        self._passed += len(passed)
        self._names.append(check.name)
        self.notes += [check.note] if check.note else []
        wrong = [(miss.question, miss.reply.answer) for miss in misses]
        grouper = Grouper(self.oracle, check, self._port, Diagnoser(self.oracle, passed, wrong))
        self._failures += grouper.failures(misses, self._on_progress)
        if noisy and (noise := noisy[0].reply.trouble):
            verdict = Verdict("port", *noise)
            self._failures.append(failure(self.oracle.tok, verdict, noisy[0], len(noisy)))

    def withdraw_blame(self) -> Case | FramedCase | None:
        """Take the wrong answers for those of other cases. Returns the first case that had one."""
        self._failures = [
            each for each in self._failures if each.stage == "port" and each.got is None
        ]
        self._unanswered = self._cases - self._passed
        return self._first_wrong

    def add_fault(self, stage: Stage, case: Case | FramedCase | None, trouble: Trouble) -> None:
        """Something that is wrong with the answers as a whole, and first shows at `case`."""
        if case is None:
            self._failures.append(Failure("", None, None, stage, *trouble, count=0))
        else:
            miss = Miss(Question(case, {}, case.ids), Reply())
            self._failures.append(failure(self.oracle.tok, Verdict(stage, *trouble), miss, 0))

    def result(self) -> Verification:
        # Trouble with the answers comes first, since it may be the cause of the rest.
        failures = sorted(
            self._failures, key=lambda each: (each.stage not in ("port", "answers"), -each.count)
        )
        if self._not_asked and self._port and self._port.gave_up:
            verdict = Verdict("port", "not asked", f"{self._port.gave_up} The run stopped there.")
            miss = Miss(self._not_asked[0], Reply())
            failures.append(failure(self.oracle.tok, verdict, miss, len(self._not_asked)))
        return Verification(
            self._cases,
            self._passed,
            self._unanswered,
            failures,
            tuple(self._names),
            tuple(dict.fromkeys(self.notes)),
        )
