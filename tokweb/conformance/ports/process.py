"""One run of a command. Threads serve its three pipes, so that none can block the caller."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from queue import Empty, Full, Queue, SimpleQueue
from threading import Event, Thread
from typing import IO, cast

_LONGEST_LINE = 1 << 22
_WAITING_LINES = 16
_KEPT_ERRORS = 4_000
_POLL = 0.1


class Process:
    def __init__(self, command: str) -> None:
        pipe = subprocess.PIPE
        # In a session of its own, the shell can be stopped along with whatever it started.
        self._child = subprocess.Popen(
            command, shell=True, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self.errors = b""
        """The end of what it has written to standard error."""
        self.has_answered = False
        self._input: SimpleQueue[bytes | None] = SimpleQueue()
        self._lines: Queue[bytes] = Queue(_WAITING_LINES)
        self._stopped = Event()
        self._error_reader = Thread(target=self._read_errors, daemon=True)
        self._error_reader.start()
        for serve in (self._write_input, self._read_output):
            Thread(target=serve, daemon=True).start()

    def send(self, line: bytes) -> None:
        self._input.put(line)

    def end_input(self) -> None:
        self._input.put(None)

    def next_line(self, deadline: float) -> bytes | None:
        """Empty at the end of the output, and None if `time.monotonic` passes the deadline."""
        while (left := deadline - time.monotonic()) > 0:
            with suppress(Empty):
                return self._lines.get(timeout=min(left, _POLL))
        return None

    def stop(self, grace: float = 0.0) -> int | None:
        """Returns its exit status, if it ended by itself within `grace` seconds."""
        self.end_input()
        status = None
        with suppress(subprocess.TimeoutExpired):
            status = self._child.wait(grace)
        self._stopped.set()
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._child.kill()
            else:
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        self._error_reader.join(1)
        return status

    def _write_input(self) -> None:
        with suppress(OSError), cast(IO[bytes], self._child.stdin) as stream:
            while (line := self._input.get()) is not None:
                stream.write(line)
                stream.flush()

    def _read_output(self) -> None:
        with cast(IO[bytes], self._child.stdout) as stream:
            while self._hand_over(line := stream.readline(_LONGEST_LINE)) and line:
                pass

    def _hand_over(self, line: bytes) -> bool:
        while not self._stopped.is_set():
            with suppress(Full):
                self._lines.put(line, timeout=_POLL)
                return True
        return False

    def _read_errors(self) -> None:
        with cast(IO[bytes], self._child.stderr) as stream:
            while block := os.read(stream.fileno(), 1 << 16):
                self.errors = (self.errors + block)[-_KEPT_ERRORS:]
