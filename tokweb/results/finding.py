"""Something that a check found: in a tokenizer's files, in one chat, or in a data set."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
"""An error gives a wrong result. With a warning, the owner should know. A note is no fault."""


class Example(NamedTuple):
    """A row that has a finding."""

    file: str | None
    row: int
    detail: str
    """What exactly is wrong with this row."""


class Where(NamedTuple):
    """The turns of a chat, or the rows of a data set, that a finding is about."""

    turns: tuple[int, ...] = ()
    """Places in the messages, from 0."""
    examples: tuple[Example, ...] = ()
    """The first of the rows."""
    row_count: int = 0


@dataclass(frozen=True)
class Finding:
    """`name` is a fixed string, `message` says what is so, and `advice` what to do about it."""

    name: str
    severity: Severity
    message: str
    advice: str = ""
    where: Where = Where()  # noqa: RUF009

    @property
    def turns(self) -> tuple[int, ...]:
        """Places in the messages, from 0. Empty if the finding is about no one turn."""
        return self.where.turns

    @property
    def turn(self) -> int | None:
        """The first of `turns`."""
        return self.turns[0] if self.turns else None

    @property
    def count(self) -> int:
        """How many rows of a data set have it."""
        return self.where.row_count

    @property
    def examples(self) -> list[Example]:
        """The first rows that have it, each with its file, its number and a detail."""
        return list(self.where.examples)

    @property
    def rows(self) -> list[int]:
        """The numbers of those rows."""
        return [example.row for example in self.where.examples]

    @property
    def text(self) -> str:
        """The message, and then the advice."""
        return f"{self.message} {self.advice}".rstrip()

    def to_dict(self) -> dict[str, str]:
        """All but `where`, which each kind of result writes in its own way."""
        return {key: getattr(self, key) for key in ("name", "severity", "message", "advice")}

    def __setstate__(self, state: dict[str, Any] | list[str]) -> None:
        if isinstance(state, list):  # `lint`'s findings were once pickled as a name and a message.
            state = vars(Finding(state[0], "warning", state[1]))
        vars(self).update(state)

    def __str__(self) -> str:
        return f"{self.name}: {self.text}"
