"""The work on one part of a data set, which is the same in this process and in any other."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from tokweb.checks.checker import CheckedRow, Checker
from tokweb.checks.sequences import SpelledSequence, count_trained
from tokweb.data import outputs
from tokweb.data.audit.report import Report
from tokweb.data.audit.scripts import main_script
from tokweb.data.options import Options
from tokweb.data.parts import PART_SIZE, Part, in_parts, with_opening_checked
from tokweb.data.readers.records import Record
from tokweb.errors import IN_PYTHON, SettingError, Wording
from tokweb.results import Example, Severity
from tokweb.runtime.collector import collector_paused
from tokweb.tokenizer import AnyTokenizer

Writes = Literal["ids", "rows"]


class RowFinding(NamedTuple):
    """A finding of one row."""

    name: str
    severity: Severity
    detail: str


class Verdict(NamedTuple):
    """What becomes of one row."""

    findings: list[RowFinding]
    is_rejected: bool
    length: int | None = None
    """That of its longest sequence, before any cut. None if it has no ids."""
    kind: str = ""
    """Rows of different kinds cannot share a file."""
    sizes: tuple[int, ...] = ()
    """The length of each of its sequences, as written."""
    trained: int = 0
    outputs: tuple[Any, ...] = ()
    """What is written for it, if the job writes and the row is not rejected."""


class Done(NamedTuple):
    """One tokenizer's results for a part, with a verdict for each of its records."""

    report: Report
    verdicts: list[Verdict]


class Job:
    """The tokenizers and the options of a run. It pickles. `wording` is the front end's."""

    def __init__(
        self,
        tokenizers: Mapping[str, AnyTokenizer],
        options: Options,
        *,
        writes: Writes | None = None,
        wording: Wording = IN_PYTHON,
    ) -> None:
        if writes == "rows" and options.pack:
            raise SettingError("only ids can be packed, and not clean rows")
        self.tokenizers, self.options = dict(tokenizers), options
        self.writes, self.wording = writes, wording
        self.checkers = {name: Checker(tok, options, wording) for name, tok in tokenizers.items()}

    def parts(
        self, file: str | None, records: Iterator[Record], size: int = PART_SIZE
    ) -> Iterator[Part]:
        """The records in parts, once the first of them show that the job can work at all."""
        encoders = {name: checker.encoder for name, checker in self.checkers.items()}
        return in_parts(file, with_opening_checked(file or "the data", records, encoders), size)

    def run(self, part: Part) -> list[Done]:
        """Each tokenizer's results."""
        with collector_paused():
            return [self._run(checker, part) for checker in self.checkers.values()]

    def _run(self, checker: Checker, part: Part) -> Done:
        report = Report(self.options.max_length, self.options.long_rows)
        report.rows_in_no_file = len(part.records) if part.file is None else 0
        verdicts = []
        for record in part.records:
            checked = checker.check(record.row)
            verdicts.append(verdict := self._verdict(checked))
            _count(report, checked, verdict)
            for name, severity, detail in verdict.findings:
                report.add_finding(name, severity, Example(part.file, record.number, detail))
        return Done(report, verdicts)

    def _verdict(self, checked: CheckedRow) -> Verdict:
        findings = [RowFinding(s.check.name, s.check.severity, s.detail) for s in checked.firsts()]
        keep, sequences = self.options.keep, checked.sequences
        is_rejected = any(f.severity == "error" and f.name not in keep for f in findings)
        if not sequences:
            return Verdict(findings, is_rejected=True)
        length = max(len(sequence.ids) for sequence in sequences)
        if self.options.long_rows == "drop" and self.options.is_past_the_limit(length):
            return Verdict(findings, True, length)
        if self.writes == "rows":
            # Whoever tokenizes a clean row does the cutting, so here it counts whole.
            uncut = replace(self.options, max_length=None)
            sequences = [replace(each, options=uncut) for each in sequences]
        # As in one long sequence, a cut takes the later answers and leaves the earlier.
        sequences = [each for each in sequences if not (each.is_later_answer and each.is_all_cut)]
        sizes = tuple(len(each.cut(each.ids)) for each in sequences)
        trained = sum(count_trained(each.cut(each.aligned_labels)) for each in sequences)
        written = outputs.MAKERS[self.writes](sequences) if self.writes and not is_rejected else ()
        kind = outputs.kind_of(sequences[0], as_rows=self.writes == "rows")
        return Verdict(findings, is_rejected, length, kind, sizes, trained, tuple(written))


def _count(report: Report, checked: CheckedRow, verdict: Verdict) -> None:
    if checked.row is None:
        return
    report.rows += 1
    report.shapes[checked.row.shape] += 1
    if checked.unread:
        report.add_unread_fields(checked.unread)
    if not (sequences := checked.sequences):
        return
    report.lengths.add_row([len(sequence.ids) for sequence in sequences])
    report.trained_tokens += verdict.trained
    report.unknown_tokens += sum(sequence.unknown_count for sequence in sequences)
    report.rows_without_mask += any(sequence.labels is None for sequence in sequences)
    spelled = [sequence for sequence in sequences if isinstance(sequence, SpelledSequence)]
    uses = [sequence.ordinary_text() for sequence in spelled]
    if size := sum(size for size, _ in uses):
        script = main_script("".join(words for each in spelled for words in each.words))
        report.add_script(script, (1, size, sum(tokens for _, tokens in uses)))
