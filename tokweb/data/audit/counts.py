"""The figures of a report. Their size does not grow with the rows."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tokweb.checks.options import LongRows
from tokweb.checks.table import CHECKS, UNREAD
from tokweb.data.audit.findings import Tally
from tokweb.data.audit.lengths import Lengths
from tokweb.results import Finding
from tokweb.rows import listed


class ScriptUse(NamedTuple):
    """The text of the rows that are mainly in one script. Special tokens are left out."""

    rows: int = 0
    bytes: int = 0
    tokens: int = 0

    @property
    def bytes_per_token(self) -> float:
        """How many bytes of UTF-8 a token covers on average."""
        return self.bytes / self.tokens if self.tokens else 0.0


@dataclass
class Output:
    """The totals of a training file. Every row is either written or rejected."""

    written: int = 0
    rejected: int = 0
    sequences: int = 0
    """A preference has two, and a chat may have one for each answer."""
    tokens: int = 0
    trained_tokens: int = 0
    packs: int | None = None
    """None unless the sequences are packed."""

    def add(self, other: "Output") -> None:
        """Count the rows of `other` too."""
        for name, value in vars(other).items():
            if value is not None:
                setattr(self, name, (getattr(self, name) or 0) + value)


@dataclass(repr=False)
class Counts:
    """What a report holds."""

    max_length: int | None = None
    long_rows: LongRows = "cut"
    """What becomes of a row that is longer."""
    rows: int = 0
    """How many rows were read. An unreadable one is not among them."""
    trained_tokens: int = 0
    """How many of `tokens` the loss is computed on, once long rows are dropped or cut."""
    unknown_tokens: int = 0
    """Unknown tokens, and characters or bytes that were dropped for want of one."""
    rows_without_mask: int = 0
    """Chats whose trained part cannot be told from the template. They add no trained tokens."""
    lengths: Lengths = field(default_factory=Lengths)
    shapes: Counter[str] = field(default_factory=Counter)
    """How many rows were read by each set of fields."""
    rows_in_no_file: int = 0
    """How many rows, readable or not, came from an iterable. `+` numbers more of them on."""
    _scripts: dict[str, ScriptUse] = field(default_factory=dict)
    output: Output = field(default_factory=Output)
    """What `prepare` writes, given the same options."""
    unread_fields: list[str] = field(default_factory=list)
    """The names of the fields that were not read, up to the first 50 in the alphabet."""
    _tallies: dict[tuple[str, bool], Tally] = field(default_factory=dict)
    """By name, and by whether it is a note."""
    _remarks: dict[str, Finding] = field(default_factory=dict)
    """The notes that are about no row."""

    @property
    def tokens(self) -> int:
        """How many ids the rows have, the template's included, before any cut."""
        return self.lengths.tokens

    @property
    def findings(self) -> dict[str, Finding]:
        """Each error and warning by its name, with the gravest first. With none, all is sound."""
        return self._found(are_notes=False)

    @property
    def notes(self) -> dict[str, Finding]:
        """What is worth knowing, though nothing is wrong."""
        notes = self._found(are_notes=True)
        if unread := notes.get(UNREAD.name):
            message = f"These fields were not read: {listed(self.unread_fields)}."
            notes[UNREAD.name] = replace(unread, message=message)
        return notes | self._remarks

    @property
    def scripts(self) -> dict[str, ScriptUse]:
        """The bytes and tokens of each script, with the most used first."""
        return dict(sorted(self._scripts.items(), key=lambda item: (-item[1].bytes, item[0])))

    @property
    def bytes_per_token(self) -> float:
        """The same as in `scripts`, for all of them together."""
        return ScriptUse(*map(sum, zip(*self._scripts.values(), strict=True))).bytes_per_token

    def count_of(self, finding: str) -> int:
        """How many rows have this finding."""
        return self._tallies[finding, False].count if (finding, False) in self._tallies else 0

    def _found(self, are_notes: bool) -> dict[str, Finding]:
        tallied = ((check, self._tallies.get((check.name, are_notes))) for check in CHECKS)
        return {
            check.name: tally.as_finding(check)
            for check, tally in tallied
            if tally and tally.severity == check.severity
        }
