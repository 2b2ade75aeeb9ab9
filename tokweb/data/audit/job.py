"""The work on one part of a data set, which is the same in this process and in any other."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from tokweb.data import shapes
from tokweb.data.audit.checks import Auditor
from tokweb.data.audit.findings import Example
from tokweb.data.audit.report import Report
from tokweb.data.errors import BadRow, DataError, FieldError
from tokweb.data.readers.records import TOO_DEEP, Record
from tokweb.errors import SettingError
from tokweb.interface import arguments
from tokweb.results.words import quoted
from tokweb.runtime.collector import collector_paused
from tokweb.tokenizer import AnyTokenizer

# In characters. A row is counted as longer than it is, so that empty ones fill a part too.
PART_SIZE = 2**18
_ROW_COST = 100
_OPENING_SIZE = 2**18


class Part(NamedTuple):
    """Rows that follow one another in one file."""

    file: str | None
    records: list[Record]


class Job:
    """The tokenizers and the settings of an audit. It pickles."""

    def __init__(
        self,
        tokenizers: Mapping[str, AnyTokenizer],
        *,
        max_length: int | None = None,
        field: str | None = None,
        template: str | None = None,
    ) -> None:
        if max_length is not None:
            max_length = arguments.count("max_length", max_length)
            if max_length < 1:
                raise SettingError("max_length must be at least 1")
        self._max_length, self.field = max_length, field
        self.auditors = {
            name: Auditor(tok, max_length, field, template) for name, tok in tokenizers.items()
        }

    def empty_reports(self) -> list[Report]:
        """A report of no rows for each tokenizer."""
        return [Report(self._max_length) for _ in self.auditors]

    def run(self, part: Part) -> list[Report]:
        """Each tokenizer's report for one part."""
        reports = self.empty_reports()
        with collector_paused():
            for record in part.records:
                for auditor, report in zip(self.auditors.values(), reports, strict=True):
                    try:
                        auditor.add_row(report, record.row(), part.file, record.number)
                    except (BadRow, RecursionError) as error:
                        detail = str(error) if isinstance(error, BadRow) else TOO_DEEP
                        example = Example(part.file, record.number, detail)
                        report.add_finding("unreadable row", example)
        for report in reports:
            report.rows_in_no_file = len(part.records) if part.file is None else 0
        return reports

    def parts(
        self, file: str | None, records: Iterator[Record], size: int = PART_SIZE
    ) -> Iterator[Part]:
        """The records in parts, once the first of them show that the audit can work at all."""
        opening = list(_first(records, _OPENING_SIZE))
        self._check_opening(file or "the data", opening)
        return in_parts(file, chain(opening, records), size)

    def _check_opening(self, name: str, records: list[Record]) -> None:
        """A fault that every row would have is one error, and not a finding for each."""
        fields: dict[str, None] = {}
        for record in records:
            try:
                row = record.row()
                if isinstance(row, Mapping) and not shapes.can_read(row, self.field):
                    fields |= dict.fromkeys(map(str, row))
                else:
                    self._check_templates(name, row)
                    return
            except (BadRow, RecursionError):
                continue
        if fields:
            lacks = "no known field" if self.field is None else f"no field {quoted(self.field)}"
            message = f"{name} has {lacks}: choose the one to read among {shapes.listed(fields)}"
            raise FieldError(f"{message} (field=)", list(fields))

    def _check_templates(self, name: str, row: object) -> None:
        for tokenizer, auditor in self.auditors.items():
            _, samples = shapes.samples_of(row, auditor.reading)
            if any(isinstance(sample, shapes.Chat) for sample in samples):
                if not auditor.chats.has_template:
                    raise DataError(
                        f"{name} holds conversations, and {tokenizer} has no chat template: load "
                        "it with its tokenizer_config.json or chat_template.jinja, or give one "
                        "(template=)"
                    )
                auditor.chats.prepare()


def in_parts(file: str | None, records: Iterator[Record], size: int) -> Iterator[Part]:
    """The records in parts of about `size` characters."""
    while group := list(_first(records, size)):
        yield Part(file, group)


def _first(records: Iterator[Record], size: int) -> Iterator[Record]:
    """The next records, up to the one that reaches `size` characters."""
    for record in records:
        yield record
        size -= record.size + _ROW_COST
        if size <= 0:
            return
