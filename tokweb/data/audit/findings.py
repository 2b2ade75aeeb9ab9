"""What can be wrong with a row, and the first rows that have each fault."""

from dataclasses import dataclass, field
from typing import NamedTuple

LISTED_ROWS = 20

ADVICE = {
    "unreadable row": "It cannot be parsed, and is left out of every count. Mend or remove it.",
    "template error": "The chat template refuses it, so its tokens are not counted. "
    "Change its messages, or use another template.",
    "content dropped": "The chat template leaves out a message, which the model never sees. "
    "Move that content into a message that the template keeps.",
    "nothing to train on": "No trained token is left, so its loss is zero or NaN. "
    "Give it an answer, raise the maximum length, or remove it.",
    "labels misaligned": "Its labels do not match its ids. Each must be -100 or the id at the "
    "same place: the model does the shifting.",
    "end token lost": "The cut takes its closing token, so it does not teach the model to stop. "
    "Raise the maximum length, or remove it.",
    "doubled bos": "It starts with the bos token twice. Remove the one in the text, or encode "
    "without special tokens.",
    "typed special token": "Its content spells a special token, which the model takes for the "
    "real one. Remove it, unless it is meant.",
    "unknown tokens": "The vocabulary cannot spell some of it, so the model never sees that "
    "text. Clean it, or use another tokenizer.",
    "too long": "It has more ids than the maximum length, so its end is cut. Raise the maximum "
    "length, or split it.",
    "empty": "It has no content. Remove it.",
}
"""What each finding means for a row, and what to do. The gravest comes first."""


class Example(NamedTuple):
    """A row that has a finding."""

    file: str | None
    row: int
    detail: str
    """What exactly is wrong with this row."""


@dataclass
class Finding:
    """One kind of fault: how many rows have it, and the first 20 of them."""

    name: str
    count: int = 0
    examples: list[Example] = field(default_factory=list)

    @property
    def rows(self) -> list[int]:
        """The numbers of the first rows."""
        return [example.row for example in self.examples]

    @property
    def advice(self) -> str:
        """What it means for a row, and what to do."""
        return ADVICE[self.name]

    def add(self, count: int, examples: list[Example]) -> None:
        """Count more rows, which come after those that are counted already."""
        self.count += count
        self.examples += examples[: LISTED_ROWS - len(self.examples)]
