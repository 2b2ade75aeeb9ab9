"""Running a job's parts in other processes: on this machine, or on a Dask cluster.

This process reads the rows and hands them out, so no worker needs to see the files. Only a few
parts are out at a time, and their reports come back in order: memory stays bounded, and the sum
is the report that one process would make.
"""

import pickle
import signal
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tokweb.data.audit.job import Job, Part
from tokweb.data.audit.report import Report
from tokweb.data.errors import DataError
from tokweb.runtime.extras import require

_PARTS_PER_WORKER = 3
_job_of_this_process: Job


def in_processes(job: Job, parts: Iterable[Part], jobs: int) -> Iterator[list[Report]]:
    """The reports for each part, made by `jobs` processes."""
    # Pyodide has no processes, and cannot import this.
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_start_process, initargs=(job,))
    try:
        yield from _in_order(lambda part: pool.submit(_run_in_process, part), parts, lambda: jobs)
    except BrokenProcessPool:
        raise DataError(
            "a worker process was killed, perhaps for want of memory: try fewer jobs"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def on_cluster(job: Job, parts: Iterable[Part], scheduler: str) -> Iterator[list[Report]]:
    """The reports for each part, made by the workers of the Dask scheduler at this address."""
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
) -> Iterator[list[Report]]:
    pending: deque[Any] = deque()
    most = 0
    for at, part in enumerate(parts):
        # A cluster may grow while the job runs.
        if at % 100 == 0:
            most = _PARTS_PER_WORKER * max(workers(), 1)
        pending.append(submit(part))
        while len(pending) >= most:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _start_process(job: Job) -> None:
    global _job_of_this_process
    _job_of_this_process = job
    # Ctrl-C reaches every process of the terminal, and only the first should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _run_in_process(part: Part) -> list[Report]:
    return _job_of_this_process.run(part)


def _run_pickled(job: Job, part: bytes) -> list[Report]:
    """The part comes as bytes, because Dask would search every row of a list for tasks."""
    return job.run(pickle.loads(part))
