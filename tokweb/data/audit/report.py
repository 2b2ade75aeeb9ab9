"""What an audit finds. The reports of parts add up."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from tokweb.data.audit.counts import Counts, ScriptUse
from tokweb.data.audit.findings import Tally, tallies_of_first_pickles
from tokweb.data.audit.lengths import BATCH_SIZE, PERCENTILES
from tokweb.data.audit.printing import report_text, side_by_side_text
from tokweb.errors import SettingError
from tokweb.results import Example, Finding, Result, Severity

_MOST_UNREAD_FIELDS = 50
FORMAT_VERSION = 1


@dataclass(repr=False)
class Report(Counts, Result):
    """The counts and the findings for some rows. `a + b` is the report for both."""

    @property
    def packs(self) -> int | None:
        """How many packs the sound rows fill, if packing was asked for."""
        return self.output.packs

    def add_finding(self, name: str, severity: Severity, example: Example) -> None:
        """Note that one more row has this finding."""
        self._tally(name, severity).add(severity, 1, [example])

    def add_remark(self, name: str, message: str, way_on: str) -> None:
        """Add a note that is about no row."""
        advice = f"{way_on[:1].upper()}{way_on[1:]}." if way_on else ""
        self._remarks[name] = Finding(name, "note", message, advice)

    def add_unread_fields(self, names: Iterable[str]) -> None:
        """Note that these fields were not read."""
        self.unread_fields = sorted({*self.unread_fields, *names})[:_MOST_UNREAD_FIELDS]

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
        if self.max_length is not None and other.long_rows != self.long_rows:
            raise SettingError("these reports treat long rows differently, so they do not add up")
        total = Report(self.max_length, self.long_rows)
        for report in (self, other):
            total._take(report, total.rows_in_no_file)
        return total

    def __radd__(self, other: int) -> "Report":
        # `sum` starts from 0.
        return Report(self.max_length, self.long_rows) + self if other == 0 else NotImplemented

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
            "long_rows": None if limit is None else self.long_rows,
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
            "findings": _as_dicts(self.findings),
            "notes": _as_dicts(self.notes),
            "unread_fields": self.unread_fields,
            "output": asdict(self.output),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_findings" in state:
            state["_tallies"] = tallies_of_first_pickles(state.pop("_findings"))
        vars(self).update({**vars(Report()), **state})

    def _tally(self, name: str, severity: Severity) -> Tally:
        key = name, severity == "note"
        return self._tallies.get(key) or self._tallies.setdefault(key, Tally(severity))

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
        self.output.add(other.output)
        self.add_unread_fields(other.unread_fields)
        self._remarks |= other._remarks
        for (name, _), tally in other._tallies.items():
            examples = [
                example._replace(row=example.row + shift) if example.file is None else example
                for example in tally.examples
            ]
            self._tally(name, tally.severity).add(tally.severity, tally.count, examples)


def _as_dicts(findings: dict[str, Finding]) -> dict[str, dict[str, Any]]:
    return {
        name: {
            **finding.to_dict(),
            "count": finding.count,
            "rows": finding.rows,
            "files": [example.file for example in finding.examples],
            "details": [example.detail for example in finding.examples],
        }
        for name, finding in findings.items()
    }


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
