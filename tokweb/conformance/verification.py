"""What `verify` found."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from tokweb.analysis.line_up import shared_ends
from tokweb.conformance.ports.port import Answer
from tokweb.results import Result
from tokweb.results.words import around, counted, quoted

Stage = Literal[
    "added tokens",
    "normalizer",
    "pre-tokenizer",
    "model",
    "post-processor",
    "decoder",
    "port",
    "answers",
]
"""`port` and `answers` are for a program or a file that gave no proper answer."""

_CONTEXT = 30


@dataclass(frozen=True)
class Failure:
    """The cases that fail for one reason, shown by the smallest text that was found to."""

    text: str
    expected: Answer | None
    """Ids, or for the decoder a text. None if the failure is about no one case."""
    got: Answer | None
    """None if no answer came."""
    stage: Stage
    cause: str
    """A fixed name for the likely mistake."""
    detail: str
    """A sentence or two about it."""
    count: int = 1
    """How many cases fail this way. Only a few of them are shrunk, so this is an estimate."""
    probes: str = ""
    """What the case tests that `text` comes from."""
    shrunk: bool = False
    """False if the port could not be asked again."""
    pair: str | None = None
    expected_tokens: tuple[str | None, ...] = ()
    got_tokens: tuple[str | None, ...] = ()
    """None for an id that the vocabulary lacks."""

    @property
    def index(self) -> int:
        """Where `got` first parts from `expected`."""
        return shared_ends(self.expected or (), self.got or ())[0] if self.got else 0

    @property
    def title(self) -> str:
        """The stage, the cause and the number of cases."""
        cases = f" ({counted(self.count, 'case')})" if self.count else ""
        return f"{self.stage}: {self.cause}{cases}"

    def __str__(self) -> str:
        lines = [self.title, self.detail]
        if self.expected is not None:
            pair = "" if self.pair is None else f" and {_spelled(self.pair)}"
            lines.append(f"text:     {_spelled(self.text)}{pair}")
            lines.append(f"expected: {self._side(self.expected, self.expected_tokens)}")
        if self.got is not None:
            lines.append(f"got:      {self._side(self.got, self.got_tokens)}")
        return "\n  ".join(lines)

    def _side(self, answer: Answer, tokens: tuple[str | None, ...]) -> str:
        if isinstance(answer, str):
            start = max(self.index - _CONTEXT, 0)
            return "..." * bool(start) + quoted(answer[start:])
        return around(answer, tokens, self.index) if answer else "no ids"


def _spelled(text: str) -> str:
    """With its code points too, where it is short and may hold a look-alike."""
    if len(text) > 12:
        return quoted(text, 200) + (f" ({len(text):,} characters)" if len(text) > 200 else "")
    points = " ".join(f"U+{ord(char):04X}" for char in text)
    return quoted(text) if text.isascii() else f"{quoted(text)} ({points})"


@dataclass(frozen=True, repr=False)
class Verification(Result):
    """The result of `verify`."""

    cases: int
    """Each text counts once, and once more if decoding is checked."""
    passed: int
    unanswered: int
    failures: list[Failure]
    checked: tuple[str, ...]
    """Of `ids`, `decoding` and `post-processor`."""
    notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether every case was answered, and rightly, and nothing else came."""
        return self.passed == self.cases and not self.failures

    @property
    def headline(self) -> str:
        """How many cases passed, and what was checked."""
        checked = f"Checked: {', '.join(self.checked)}."
        if self.passed == self.cases:
            but = "" if self.ok else ", but the answers did not come as they should"
            return f"All {counted(self.cases, 'case')} pass{but}. {checked}"
        wrong = self.cases - self.passed - self.unanswered
        counts = {"right": self.passed, "wrong": wrong, "without an answer": self.unanswered}
        parts = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
        return f"Of {counted(self.cases, 'case')}: {parts}. {checked}"

    def __repr__(self) -> str:
        notes = (f"Note: {note}" for note in self.notes)
        verdict = f"{'Passed' if self.ok else 'Failed'}. {self.headline}"
        return "\n\n".join([verdict, *map(str, self.failures), *notes])

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain data, for JSON."""
        return {"ok": self.ok, **asdict(self)}
