"""What an audit finds. Its size does not grow with the rows, and the reports of parts add up."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tokweb.data.audit.findings import ADVICE, Example, Finding
from tokweb.data.audit.lengths import BATCH_SIZE, PERCENTILES, Lengths
from tokweb.data.audit.printing import report_text, side_by_side_text
from tokweb.errors import SettingError
from tokweb.results import Result

FORMAT_VERSION = 1


class ScriptUse(NamedTuple):
    """The text of the rows that are mainly in one script. Special tokens are left out."""

    rows: int = 0
    bytes: int = 0
    tokens: int = 0

    @property
    def bytes_per_token(self) -> float:
        """How many bytes of UTF-8 a token covers on average."""
        return self.bytes / self.tokens if self.tokens else 0.0


@dataclass(repr=False)
class Report(Result):
    """The counts and the findings for some rows. `a + b` is the report for both."""

    max_length: int | None = None
    rows: int = 0
    """How many rows were read. An unreadable one is not among them."""
    trained_tokens: int = 0
    """How many of `tokens` the loss is computed on."""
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
    _findings: dict[str, Finding] = field(default_factory=dict)

    @property
    def tokens(self) -> int:
        """How many ids the rows have, the template's included, before any cut."""
        return self.lengths.tokens

    @property
    def findings(self) -> dict[str, Finding]:
        """Each finding that occurred, by its name, with the gravest first."""
        return {name: self._findings[name] for name in ADVICE if name in self._findings}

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
        return self._findings[finding].count if finding in self._findings else 0

    def add_finding(self, name: str, example: Example) -> None:
        """Note that one more row has this finding."""
        self._findings.setdefault(name, Finding(name)).add(1, [example])

    def add_script(self, name: str, use: tuple[int, int, int]) -> None:
        """Add rows, bytes and tokens to a script's."""
        rows, size, tokens = self._scripts.get(name, (0, 0, 0))
        self._scripts[name] = ScriptUse(rows + use[0], size + use[1], tokens + use[2])

    def add_part(self, part: "Report") -> None:
        """Take in the report for the next rows of the same run, which keep their numbers."""
        self._take(part, 0)

    def __add__(self, other: "Report") -> "Report":
        """Rows keep their numbers in their files. Those from no file are numbered on."""
        if not isinstance(other, Report):
            return NotImplemented
        if other.max_length != self.max_length:
            raise SettingError(
                f"these reports are for different maximum lengths, {self.max_length} and "
                f"{other.max_length}, so their findings do not add up"
            )
        total = Report(self.max_length)
        for report in (self, other):
            total._take(report, total.rows_in_no_file)
        return total

    def __radd__(self, other: int) -> "Report":
        # `sum` starts from 0.
        return Report(self.max_length) + self if other == 0 else NotImplemented

    def __repr__(self) -> str:
        return report_text(self)

    def to_dict(self, *, batch_size: int = BATCH_SIZE) -> dict[str, Any]:
        """Plain values, as `tokweb audit --json` prints them."""
        lengths, limit = self.lengths, self.max_length
        return {
            "version": FORMAT_VERSION,
            "rows": self.rows,
            "tokens": self.tokens,
            "trained_tokens": self.trained_tokens,
            "unknown_tokens": self.unknown_tokens,
            "rows_without_mask": self.rows_without_mask,
            "shapes": dict(sorted(self.shapes.items())),
            "max_length": limit,
            "cut": None if limit is None else lengths.cut(limit)._asdict(),
            "padding": {
                "batch_size": batch_size,
                "waste": round(lengths.padding_waste(batch_size, limit), 6),
            },
            "lengths": {
                "shortest": lengths.shortest,
                "longest": lengths.longest,
                "percentiles": {str(share): lengths.percentile(share) for share in PERCENTILES},
                "histogram": [bar._asdict() for bar in lengths.histogram()],
            },
            "bytes_per_token": round(self.bytes_per_token, 4),
            "scripts": {
                name: {**use._asdict(), "bytes_per_token": round(use.bytes_per_token, 4)}
                for name, use in self.scripts.items()
            },
            "findings": {
                name: {
                    "count": finding.count,
                    "rows": finding.rows,
                    "files": [example.file for example in finding.examples],
                    "details": [example.detail for example in finding.examples],
                }
                for name, finding in self.findings.items()
            },
        }

    def _take(self, other: "Report", shift: int) -> None:
        self.rows += other.rows
        self.rows_in_no_file += other.rows_in_no_file
        self.trained_tokens += other.trained_tokens
        self.unknown_tokens += other.unknown_tokens
        self.rows_without_mask += other.rows_without_mask
        self.lengths.update(other.lengths)
        self.shapes.update(other.shapes)
        for name, use in other._scripts.items():
            self.add_script(name, use)
        for name, finding in other._findings.items():
            examples = [
                example._replace(row=example.row + shift) if example.file is None else example
                for example in finding.examples
            ]
            self._findings.setdefault(name, Finding(name)).add(finding.count, examples)


class SideBySide(Mapping[str, Report], Result):
    """The reports of several tokenizers for the same rows, by the tokenizers' names."""

    def __init__(self, reports: Mapping[str, Report]) -> None:
        self._reports = dict(reports)

    def __getitem__(self, name: str) -> Report:
        return self._reports[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._reports)

    def __len__(self) -> int:
        return len(self._reports)

    def __add__(self, other: "SideBySide") -> "SideBySide":
        if not isinstance(other, SideBySide):
            return NotImplemented
        if set(self) != set(other):
            raise SettingError("these reports are for different tokenizers, so they do not add up")
        return SideBySide({name: report + other[name] for name, report in self.items()})

    def __radd__(self, other: int) -> "SideBySide":
        return self if other == 0 else NotImplemented

    def __repr__(self) -> str:
        return side_by_side_text(self)

    def to_dict(self, *, batch_size: int = BATCH_SIZE) -> dict[str, Any]:
        """The first tokenizer's report, with every report by its name under "tokenizers"."""
        each = {name: report.to_dict(batch_size=batch_size) for name, report in self.items()}
        return {**next(iter(each.values())), "tokenizers": each}
