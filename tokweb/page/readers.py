"""Whether transformers gives other ids than the main tokenizer's file does.

The search for a text that shows a difference can take seconds, so it goes a little at a time.
"""

import time
from itertools import accumulate
from typing import TYPE_CHECKING, TypedDict

from tokweb.display.settings import Settings, stored_settings
from tokweb.errors import EncodeError
from tokweb.page.opening import Partial
from tokweb.page.passages import row_texts
from tokweb.page.session import MAIN, Session
from tokweb.tokenizer import Tokenizer

if TYPE_CHECKING:
    from tokweb.checkpoint import AutoTokenizer

LONGEST_TEXT_COMPARED = 20_000
"""In characters. The comparison is made again after every keystroke."""

_SEARCHING_SECONDS = 0.05
_IDS_SHOWN = 12


class ReaderSide(TypedDict):
    """What one reader makes of the files."""

    witness_ids: list[int]
    """Its first few ids for the witness."""
    more_ids: bool
    settings: Partial[Settings]
    """Those that the tokenizer starts with."""


class ReaderDifference(TypedDict):
    """The file's pipeline against the one that transformers builds."""

    class_name: str
    parts: list[str]
    """Where they differ in a way that can change ids, stored padding and truncation aside."""
    witness: str | None
    """A short text on which the ids differ."""
    searching: bool
    """Whether asking again may still find a witness."""
    differ_on_text: bool | None
    """For the page's texts, before padding and truncation. None if they are too long to check."""
    file: ReaderSide
    transformers: ReaderSide


class Readers(TypedDict):
    """Both are None if transformers does not read these files, or no config came with them."""

    difference: ReaderDifference | None
    problem: str | None
    """Why tokweb cannot tell what transformers makes of them."""


class _Search:
    """`diff_tokenizers` of the two views, which goes on each time that `advance` is called."""

    def __init__(self, as_file: Tokenizer, as_transformers: Tokenizer) -> None:
        # Most tokenizers never get here, and need not wait for this import.
        from tokweb.analysis.diff_tokenizers import diffs_so_far

        self._steps = diffs_so_far(as_file, as_transformers)
        self.done, self.diff = next(self._steps)

    def advance(self) -> None:
        """Search for a moment only: a keystroke may be waiting for the worker."""
        deadline = time.monotonic() + _SEARCHING_SECONDS
        while self.done < 1 and time.monotonic() < deadline:
            self.done, self.diff = next(self._steps)


def verdict(session: Session) -> Readers:
    """What is known so far."""
    theirs, problem = session.in_transformers()
    difference = None if theirs is None else _difference(session, theirs)
    return Readers(difference=difference, problem=problem)


def _difference(session: Session, theirs: "AutoTokenizer") -> ReaderDifference:
    views = session.tokenizer(MAIN, "file"), session.tokenizer(MAIN, "transformers")
    name = f"readers, lowercase={session.settings.lowercase}"
    search = session.remember_about((MAIN,), name, lambda: _Search(*views), "file")
    search.advance()
    diff = search.diff
    file_ids, their_ids = diff.ids or ((), ())
    their_settings = stored_settings(theirs.backend_tokenizer) | {
        "pad_side": theirs.padding_side,
        "truncate_side": theirs.truncation_side,
    }
    return ReaderDifference(
        class_name=theirs.class_name,
        parts=diff.parts_affecting_ids,
        witness=diff.witness,
        searching=search.done < 1,
        differ_on_text=bool(diff.parts_affecting_ids)
        and session.remember("readers differ", lambda: _differ_on_text(session, *views)),
        file=_side(file_ids, stored_settings(session.stored(MAIN, "file"))),
        transformers=_side(their_ids, their_settings),
    )


def _side(ids: tuple[int, ...], settings: dict[str, object]) -> ReaderSide:
    return ReaderSide(
        witness_ids=list(ids[:_IDS_SHOWN]),
        more_ids=len(ids) > _IDS_SHOWN,
        settings=Partial(settings),
    )


def _differ_on_text(session: Session, *views: Tokenizer) -> bool | None:
    rows = row_texts(session)
    # Each row counts, since a second text of one line is encoded again with every row.
    sizes = accumulate(
        1 + (len(row) if isinstance(row, str) else sum(map(len, row))) for row in rows
    )
    if any(size > LONGEST_TEXT_COMPARED for size in sizes):
        return None
    templated = session.settings.special_tokens
    try:
        one, other = (
            [each.ids for each in view.encode_batch(rows, add_special_tokens=templated)]
            for view in views
        )
    except EncodeError:
        # The text on screen was encoded, so it is the other reader that refuses it.
        return True
    return one != other


REQUESTS = (verdict,)
