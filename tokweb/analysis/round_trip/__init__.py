"""Does a text survive encoding and decoding, and if not, which stage changed it?"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

from tokweb.analysis.round_trip import windows
from tokweb.analysis.round_trip.changes import Change as Change
from tokweb.analysis.round_trip.changes import find_changes
from tokweb.analysis.twins import own_encoding
from tokweb.results import Result
from tokweb.results.words import counted, first_few, quoted
from tokweb.tokenizer import AnyTokenizer, Tokenizer, backend


@dataclass(frozen=True, repr=False)
class RoundTrip(Result):
    """What `round_trip` gives: a text, what its ids decode to, and how the two differ."""

    text: str
    decoded: str
    _tokenizer: Tokenizer = field(compare=False)

    @property
    def exact(self) -> bool:
        """Whether the ids decode to the very same text."""
        return self.text == self.decoded

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """The differences in order. Putting each `became` at its `span` gives `decoded`."""
        return () if self.exact else find_changes(self._tokenizer, self.text, self.decoded)

    def iter_changes(self) -> Iterator[Change]:
        """`changes` one at a time. In a long text, the first come without tracing all of it."""
        if self.exact or len(self.text) <= windows.WINDOW:
            return iter(self.changes)
        return windows.changes_by_window(self._tokenizer, self.text, self.decoded)

    def __repr__(self) -> str:
        if self.exact:
            return f"Round trip: exact\n  {quoted(self.text)}"
        head = f"Round trip: {counted(len(self.changes), 'change')}"
        listed = first_few(self.changes, _line)
        return "\n  ".join([head, f"decoded: {quoted(self.decoded)}", *listed])


def round_trip(tok: AnyTokenizer, text: str) -> RoundTrip:
    """Decode the text's own ids: no template, padding or truncation; typed special tokens stay.

    ```python
    trip = round_trip(tok, "Café  au lait")
    trip.exact, trip.changes
    ```
    """
    # A copy, so that `changes` does not see what the caller sets later.
    tok = copy(backend(tok))
    ids = own_encoding(tok, text).ids
    return RoundTrip(text, tok.pipeline.decode(ids, skip_special=False), tok)


def _line(change: Change) -> str:
    texts = f"{quoted(change.original, 24)} -> {quoted(change.became, 24)}"
    return f"at {change.span[0]}: {texts}, {change.stage} ({change.component})"
