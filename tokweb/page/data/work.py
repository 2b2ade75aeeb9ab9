"""The work on one part, which any worker can do.

Unpickling can run code, so only what `job`, `work` and `next_part` have made may come back here.
"""

import pickle
from typing import Any

from tokweb.page.data.state import Purpose, state_of
from tokweb.page.session import Session
from tokweb.runtime.collector import collector_paused


def job(session: Session, *, purpose: Purpose) -> bytes:
    """The tokenizers and the options of a pass, for the workers of the pool."""
    return pickle.dumps(state_of(session).job(purpose))


def take_job(session: Session) -> None:
    """Make this a worker of the pool, for the file `job`."""
    state = state_of(session)
    state.given_job = None  # Two large tokenizers must not share the heap.
    with collector_paused():
        state.given_job = unpickled(session, "job")


def work(session: Session, *, purpose: Purpose) -> bytes:
    """The results for the file `part`."""
    return pickle.dumps(state_of(session).job(purpose).run(unpickled(session, "part")))


def unpickled(session: Session, name: str) -> Any:
    """One of the files that came with the request."""
    return pickle.loads(session.files[name].read())


REQUESTS = (job, take_job, work)
