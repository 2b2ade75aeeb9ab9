"""A port that runs as a command: a JSON request a line in, a JSON answer a line out.

It is started once, and asked one thing at a time, so that any trouble belongs to one text. After
trouble it is started again, since its next line might be a late answer to the last request.
"""

import json
import signal
import time
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from typing import Self

from tokweb.conformance.ports.port import Port, Reply, Request, Trouble, as_answer, not_an_answer
from tokweb.conformance.ports.process import Process
from tokweb.results.words import counted, quoted

TIMEOUT = 10.0
"""Seconds for one answer. The other limits on time are multiples of it."""
_TO_START = 2
_LOST_TO_TROUBLE = 4
_LOST_WITH_SHRINKING = 6
_TRIES_WITHOUT_AN_ANSWER = 3
_MOST_STRAY_LINES = 100_000
_GRACE = 1.0
_KEPT_OF_NOISE = 300
TOO_MANY_ANSWERS = "too many answers"


class Command(Port):
    def __init__(self, command: str, timeout: float = TIMEOUT) -> None:
        self._command, self._timeout = command, timeout
        self._process: Process | None = None
        self._answers = self._troubles = 0
        self._slowest = self._slowest_start = self._lost = 0.0
        self._has_hung = False
        self._known_noise: set[bytes] = set()
        self._left_over: bytes | None = None
        self.waits_for_the_end = False
        """Whether it answers only once its input has ended, as one does that never flushes."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop(_GRACE)

    def ask_each(
        self, requests: Sequence[Request], on_progress: Callable[[float], object]
    ) -> list[Reply | None]:
        """Texts like one that caused trouble go last, so that the time for trouble lasts."""
        replies: list[Reply | None] = [None] * len(requests)
        harmless: set[str] = set()
        doubtful: set[str] = set()
        put_off = []
        for at, request in enumerate(requests):
            on_progress(at / len(requests))
            if self.gave_up:
                break
            if self.waits_for_the_end:
                replies[at:] = self._ask_at_once(requests[at:])
                break
            chars = set(request.get("text", ""))
            if not doubtful.isdisjoint(chars):
                put_off.append(at)
            elif (reply := self.ask(request)) is not None:
                replies[at] = reply
                if reply.trouble is None:
                    harmless |= chars
                elif self._answers:
                    doubtful |= chars - harmless
        for at in sorted(put_off, key=lambda at: len(requests[at]["text"])):
            replies[at] = None if self.gave_up else self.ask(requests[at])
        return replies

    def ask(self, request: Request) -> Reply | None:
        # After the cases have been given up, there is a little more time to shrink what failed.
        if self.gave_up and (
            not self._answers or self._lost > _LOST_WITH_SHRINKING * self._timeout
        ):
            return None
        started = time.monotonic()
        process = self._process = self._process or Process(self._command)
        was_running = process.has_answered
        process.send(_line(request))
        reply = self._await(process, request)
        seconds = time.monotonic() - started
        if reply.trouble is None:
            self._answers += 1
            if was_running:
                self._slowest = max(self._slowest, seconds)
            else:
                self._slowest_start = max(self._slowest_start, seconds)
        else:
            self._troubles += 1
            self._has_hung |= reply.trouble.cause == "hang"
        if reply.trouble or (self._troubles and not was_running):
            self._lost += seconds
        self._give_up_if_hopeless()
        return reply

    def leftover(self) -> Trouble | None:
        """End the input. What comes now, or came at the end of an earlier run, answers nothing."""
        self._finish()
        if not (line := self._left_over):
            return None
        if not isinstance(_parsed(line), list | str):
            return _noise(line, "after its last answer")
        detail = (
            f"The port gave more answers than it was asked for: {_shown(line)} was left over. "
            "So its answers may be out of step, and the wrong ones were not studied."
        )
        return Trouble(TOO_MANY_ANSWERS, detail)

    def _finish(self) -> None:
        if process := self._process:
            process.end_input()
            line = _next_words(process, time.monotonic() + _GRACE)
            self._left_over = self._left_over or line
            self._stop(_GRACE)

    def _give_up_if_hopeless(self) -> None:
        if not self._answers and (self._has_hung or self._troubles >= _TRIES_WITHOUT_AN_ANSWER):
            self.gave_up = (
                f"The port gave no answer to its first {counted(self._troubles, 'text')}."
            )
        elif self._lost > _LOST_TO_TROUBLE * self._timeout:
            seconds = _LOST_TO_TROUBLE * self._timeout
            self.gave_up = f"Crashes, hangs and starting again took over {seconds:g} seconds."

    def _seconds_allowed(self, process: Process) -> float:
        usual = self._timeout if process.has_answered else _TO_START * self._timeout
        if not self._has_hung or self.waits_for_the_end:
            return usual
        # The run has failed already, and there may be many more hangs to wait out.
        to_start = 0.0 if process.has_answered else 3 * self._slowest_start
        return min(max(self._timeout / 10, 20 * self._slowest) + to_start, usual)

    def _await(self, process: Process, request: Request) -> Reply:
        allowed = self._seconds_allowed(process)
        deadline = time.monotonic() + allowed
        has_ended_input = was_silent = self.waits_for_the_end
        if has_ended_input:
            process.end_input()
        stray: list[bytes] = []
        while len(stray) < _MOST_STRAY_LINES:
            # A stray line may be noise before the answer, or the answer in a wrong form. Ending
            # the input settles it quickly: a port that has no more to say then exits.
            is_unsure = bool(stray) and not self._known_noise and not has_ended_input
            soon = time.monotonic() + _GRACE + 20 * self._slowest
            line = process.next_line(min(deadline, soon) if is_unsure else deadline)
            if line is None and not has_ended_input and (is_unsure or not self._answers):
                process.end_input()
                was_silent = not stray
                has_ended_input, deadline = True, max(deadline, time.monotonic() + 3 * _GRACE)
            elif not line:
                break
            elif (answer := as_answer(request, _parsed(line))) is not None:
                process.has_answered = True
                self._known_noise.update(stray)
                if has_ended_input:
                    self.waits_for_the_end |= was_silent
                    self._stop()
                return Reply(answer, noise=_noise(stray[0], "before its answer") if stray else None)
            elif line.strip():
                stray.append(line[:_KEPT_OF_NOISE])
        return Reply(trouble=self._trouble(process, request, stray, line == b"", allowed))

    def _trouble(
        self, process: Process, request: Request, stray: list[bytes], ended: bool, allowed: float
    ) -> Trouble:
        status = self._stop(_GRACE if ended else 0.0)
        if stray and not (ended and status):
            return not_an_answer(request, _shown(stray[-1]))
        if ended:
            last_words = process.errors.strip() or b"".join(stray[-3:]).strip()
            said = f" Its last words: {_shown(last_words[-300:], 300)}" if last_words else ""
            return Trouble("crash", f"The port {_ending(status)} without an answer.{said}")
        advice = "" if self._answers else " It must read a line, and print a line in answer."
        return Trouble("hang", f"The port gave no answer in {allowed:.3g} seconds.{advice}")

    def _ask_at_once(self, requests: Sequence[Request]) -> list[Reply | None]:
        """For a port that `waits_for_the_end`. Where its answers stop, that text is asked alone."""
        replies: list[Reply | None] = []
        while len(replies) < len(requests) and not self.gave_up:
            started, rest = time.monotonic(), requests[len(replies) :]
            process = self._process = Process(self._command)
            process.send(b"".join(map(_line, rest)))
            process.end_input()
            for request in rest:
                deadline = time.monotonic() + _TO_START * self._timeout
                # Such noise has been reported. Any other line may be an answer in a wrong form.
                line = _next_words(process, deadline, skipping=self._known_noise)
                if not line or (answer := as_answer(request, _parsed(line))) is None:
                    self._stop()
                    self._lost += time.monotonic() - started
                    replies.append(self.ask(request))
                    break
                replies.append(Reply(answer))
            self._finish()
        return replies + [None] * (len(requests) - len(replies))

    def _stop(self, grace: float = 0.0) -> int | None:
        process, self._process = self._process, None
        return process.stop(grace) if process else None


def _line(request: Request) -> bytes:
    """In ASCII, because some readers end a line at U+0085 or U+2028."""
    return json.dumps(request).encode() + b"\n"


def _next_words(process: Process, deadline: float, skipping: Container[bytes] = ()) -> bytes | None:
    """Like `next_line`, but past blank lines."""
    line = process.next_line(deadline)
    while line and (not line.strip() or line[:_KEPT_OF_NOISE] in skipping):
        line = process.next_line(deadline)
    return line


def _parsed(line: bytes) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(line)
    return None


def _shown(output: bytes, limit: int = 80) -> str:
    return quoted(output.decode(errors="replace").strip(), limit)


def _noise(line: bytes, when: str) -> Trouble:
    advice = "Print one line for each request, and anything else to standard error."
    return Trouble("noise", f"The port printed {_shown(line)} {when}. {advice}")


def _ending(status: int | None) -> str:
    if status is None:
        return "closed its output"
    with suppress(ValueError):
        if status < 0:
            return f"was ended by {signal.Signals(-status).name}"
    return f"exited with status {status}"
