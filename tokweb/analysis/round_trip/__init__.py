"""Does a text survive encoding and decoding, and if not, which stage changed it?"""

from dataclasses import dataclass, field
from functools import cached_property

from tokweb import arguments
from tokweb.analysis.result import Result, counted, first_few, quoted
from tokweb.analysis.twins import own_encoding, twin
from tokweb.pipeline.alignment import Span
from tokweb.tokenizer import Tokenizer


@dataclass(frozen=True, slots=True)
class Change:
    """`original`, at `span` in the text, came back as `became`, at `decoded_span`."""

    span: Span
    original: str
    became: str
    decoded_span: Span
    stage: str
    """What happened, such as `lowercased`. Where several things did, the one that lost most."""
    component: str
    """The part of the pipeline that did it, such as `BertNormalizer`."""


@dataclass(frozen=True, repr=False)
class RoundTrip(Result):
    text: str
    decoded: str
    _tokenizer: Tokenizer = field(compare=False)

    @property
    def exact(self) -> bool:
        return self.text == self.decoded

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """The differences in order. Putting each `became` at its `span` gives `decoded`."""
        if self.exact:
            return ()
        from tokweb.analysis.round_trip.changes import find_changes

        return find_changes(self._tokenizer, self.text, self.decoded)

    def __repr__(self) -> str:
        if self.exact:
            return f"Round trip: exact\n  {quoted(self.text)}"
        head = f"Round trip: {counted(len(self.changes), 'change')}"
        listed = first_few(self.changes, _line)
        return "\n  ".join([head, f"decoded: {quoted(self.decoded)}", *listed])


def round_trip(tok: Tokenizer, text: str) -> RoundTrip:
    """Decode the text's own ids: no template, padding or truncation; typed special tokens stay."""
    arguments.tokenizer("tok", tok, Tokenizer)
    ids = own_encoding(tok, text).ids
    # A twin, so that `changes` does not see what the caller sets later.
    return RoundTrip(text, tok.pipeline.decode(ids, skip_special=False), twin(tok))


def _line(change: Change) -> str:
    texts = f"{quoted(change.original, 24)} -> {quoted(change.became, 24)}"
    return f"at {change.span[0]}: {texts}, {change.stage} ({change.component})"
