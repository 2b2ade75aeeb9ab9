"""A loaded tokenizer as bytes that open several times faster than its files.

site/state/quick-copy.js keeps them in the browser. Unpickling can run code, so nothing that a user
drops or a link brings may ever reach `load`.
"""

import pickle
from array import array
from io import BytesIO
from typing import Any

from tokweb.page.session import Session
from tokweb.runtime.collector import collector_paused
from tokweb.spec import Merges


def dump(session: Session, *, slot: str) -> bytes:
    """The slot's tokenizer, as its files describe it."""
    stream = BytesIO()
    pickler = pickle.Pickler(stream)
    # A spec has no cycles, and noting every token in case of one would cost tens of megabytes.
    pickler.fast = True
    pickler.dispatch_table = {Merges: _packed}
    pickler.dump(session.stored(slot, "file"))
    return stream.getvalue()


def load(session: Session, *, slot: str) -> None:
    """Fill the slot from the one file that came with the request, which `dump` has made."""
    session.drop(slot)
    (stream,) = session.files.values()
    with collector_paused():
        session.put(slot, pickle.load(stream))


def _packed(merges: Merges) -> tuple[Any, ...]:
    columns = [array("I", ids) for ids in (merges.lefts, merges.rights, merges.results)]
    return _unpacked, (max(max(ids, default=0) for ids in columns), *columns)


def _unpacked(highest: int, *columns: "array[int]") -> Merges:
    """Equal ids share one object, as after reading a file: a million more would take 16 MB."""
    if highest > len(columns[0]) * len(columns):
        return Merges(*map(list, columns))
    shared = list(range(highest + 1))
    return Merges(*([shared[number] for number in ids] for ids in columns))


REQUESTS = (dump, load)
