"""Running a job's parts in other processes: on this machine, or on a Dask cluster.

This process reads the rows and hands them out, so no worker needs to see the files. Only a few
parts are out at a time, and their results come back in order: memory stays bounded, and the
outcome is that of one process.
"""

import os
import pickle
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import cycle
from typing import Any

from tokweb.data.errors import DataError
from tokweb.data.job import Done, Job
from tokweb.data.parts import Part
from tokweb.runtime.extras import require

Results = Generator[tuple[Part, list[Done]], None, None]

_PARTS_PER_WORKER = 3


def in_processes(job: Job, parts: Iterable[Part], jobs: int) -> Results:
    """Each part with its results, made by `jobs` processes that take turns.

    The pools of the standard library hang when a worker is killed, or cannot be stopped in the
    middle of a task. With a pipe for each worker, any of them may end at any time.
    """
    import multiprocessing  # Pyodide has no processes.

    processes, pipes = [], []
    pending: deque[tuple[Part, Any]] = deque()
    try:
        for _ in range(jobs):
            ours, theirs = multiprocessing.Pipe()
            process = multiprocessing.Process(target=_serve, args=(job, theirs), daemon=True)
            process.start()
            processes.append(process)
            pipes.append(ours)
            theirs.close()
        for part, pipe in zip(parts, cycle(pipes)):
            finished = [_received(*pending.popleft())] if len(pending) == jobs else []
            _unless_killed(pipe.send, part)
            pending.append((part, pipe))
            yield from finished
        while pending:
            yield _received(*pending.popleft())
    finally:
        for process in processes:
            process.kill()
        for process in processes:
            process.join()


def _received(part: Part, pipe: Any) -> tuple[Part, list[Done]]:
    result = _unless_killed(pipe.recv)
    if isinstance(result, Exception):
        raise result
    return part, result


def _unless_killed(call: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return call(*arguments)
    except (EOFError, OSError):
        raise DataError(
            "a worker process was killed, perhaps for want of memory: try fewer jobs"
        ) from None


def _serve(job: Job, pipe: Any) -> None:
    # Ctrl-C reaches every process of the terminal, and only the first should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    try:
        while True:
            part = pipe.recv()
            try:
                pipe.send(job.run(part))
            except Exception as error:
                pipe.send(error)
    except (EOFError, OSError):
        return  # The parent is gone.


def _end_with_the_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def on_cluster(job: Job, parts: Iterable[Part], scheduler: str) -> Results:
    """The same, made by the workers of the Dask scheduler at this address."""
    dask = require("dask.distributed", "Running on a cluster", "dask[distributed]")
    try:
        client = dask.Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DataError(f"no Dask scheduler answers at {scheduler}: {error}") from None

    def submit(function: Callable[..., Any], *arguments: Any) -> Any:
        with warnings.catch_warnings():
            # Dask advises scattering anything large, but scattered data dies with its worker.
            # A task's arguments stay with the scheduler, which runs the task again elsewhere.
            warnings.filterwarnings("ignore", "Sending large graph")
            return client.submit(function, *arguments, pure=False)

    with client:
        if not client.nthreads():
            warnings.warn(f"{scheduler} has no workers yet: waiting for one", stacklevel=2)
        shared = submit(pickle.loads, pickle.dumps(job))
        try:
            yield from _in_order(
                lambda part: submit(_run_pickled, shared, pickle.dumps(part)),
                parts,
                lambda: sum(client.nthreads().values()),
            )
        except dask.KilledWorker as error:
            raise DataError(f"workers keep dying on the same rows: {error}") from None
        except dask.CancelledError as error:
            raise DataError(f"the cluster at {scheduler} gave up the work: {error}") from None
        except ModuleNotFoundError as error:
            raise DataError(f"{error}: install tokweb[chat] on every worker") from None


def _in_order(
    submit: Callable[[Part], Any], parts: Iterable[Part], workers: Callable[[], int]
) -> Results:
    pending: deque[tuple[Part, Any]] = deque()
    most = 0
    for at, part in enumerate(parts):
        # A cluster may grow while the job runs.
        if at % 100 == 0:
            most = _PARTS_PER_WORKER * max(workers(), 1)
        pending.append((part, submit(part)))
        while len(pending) >= most:
            earliest, future = pending.popleft()
            yield earliest, future.result()
    yield from ((part, future.result()) for part, future in pending)


def _run_pickled(job: Job, part: bytes) -> list[Done]:
    """The part comes as bytes, because Dask would search every row of a list for tasks."""
    return job.run(pickle.loads(part))
