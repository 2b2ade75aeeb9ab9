"""What `prepare` writes, as JSON Lines, a slice for each part.

The page calls `begin_download`, `write` and `rejects` for each part, `write_packs` until that gives
nothing, and `end_download`.
"""

import json
from dataclasses import replace
from io import BytesIO
from typing import TypedDict

from tokweb.data.audit import printing
from tokweb.data.job import Job, Writes
from tokweb.data.prepare.lines import FILLERS, Layout, filled, json_line, reject
from tokweb.data.prepare.metadata import metadata_file, metadata_of
from tokweb.data.prepare.writers import as_stored, json_columns
from tokweb.data.totals import Entry, Totals
from tokweb.page.data.state import Download, audit_of, held, state_of
from tokweb.page.data.work import unpickled
from tokweb.page.session import Session
from tokweb.results.words import counted

_SLICE_BYTES = 2**21


class DataWritten(TypedDict):
    """The totals of a training file."""

    rejected: int
    sentence: str
    surprises: list[str]
    """What the audit did not find, since it holds only for this kind of file."""
    metadata: str
    """The content of the file that goes beside it."""
    fillers: list[str]
    """The columns that only some rows may have. If there are any, each slice needs `fill`."""
    json_columns: list[str]
    """Those that Parquet has as JSON. If there are any, each slice needs `for_parquet`."""


def begin_download(session: Session, *, writes: Writes, names_files: bool) -> bool:
    """With the audit's own tokenizer and options, but that clean rows are never packed."""
    audited = audit_of(session).run.job
    name, tok = next(iter(audited.tokenizers.items()))
    options = replace(audited.options, pack=audited.options.pack and writes == "ids")
    job = Job({name: tok}, options, writes=writes, wording=audited.wording)
    layout = Layout(is_packed=options.pack, names_files=names_files)
    state_of(session).download = Download(job, Totals(job, tok), layout)
    return True


def write(session: Session) -> bytes:
    """The lines that the next part adds, from the files `part` and `done`."""
    download, part = held(state_of(session).download), unpickled(session, "part")
    [done] = unpickled(session, "done")
    settled = download.totals.add(part, done)
    for record, verdict in settled.verdicts:
        if verdict.is_rejected:
            download.rejects.write(json_line(reject(part.file, record, verdict)))
    return b"".join(_line(download, group) for group in settled.groups)


def rejects(session: Session) -> bytes:
    """The lines of the rows that were rejected since the last call."""
    download = held(state_of(session).download)
    lines, download.rejects = download.rejects, BytesIO()
    return lines.getvalue()


def write_packs(session: Session) -> bytes:
    """Some of the packs that were still open after the last part."""
    download, lines = held(state_of(session).download), BytesIO()
    for pack in download.open_packs:
        lines.write(_line(download, pack))
        if lines.tell() >= _SLICE_BYTES:
            break
    return lines.getvalue()


def end_download(session: Session) -> DataWritten:
    """The totals and the metadata."""
    state = state_of(session)
    download, state.download = held(state.download), None
    report, audited = download.totals.report, audit_of(session).report
    return DataWritten(
        rejected=report.output.rejected,
        sentence=printing.output_sentence(report, "it has"),
        surprises=[
            f"{name.capitalize()} ({counted(finding.count, 'row')}): {finding.text}"
            for name, finding in report.findings.items()
            if finding.count > audited.count_of(name)
        ],
        metadata=metadata_file(metadata_of(download.job)).decode(),
        fillers=sorted(download.used_fillers),
        json_columns=sorted(download.json_columns),
    )


def fill(session: Session, *, fillers: list[str]) -> bytes:
    """The file `lines`, which `write` has given, with these columns in every row."""
    return b"".join(json_line(filled(json.loads(line), fillers)) for line in session.files["lines"])


def for_parquet(session: Session) -> bytes:
    """The file `lines`, with its JSON columns as text. JavaScript would turn `1.0` into `1`."""
    return b"".join(json_line(as_stored(json.loads(line))) for line in session.files["lines"])


def _line(download: Download, group: list[Entry]) -> bytes:
    columns = download.layout.columns(group)
    download.used_fillers |= FILLERS.keys() & columns.keys()
    download.json_columns.update(json_columns(columns))
    return json_line(columns)


REQUESTS = (begin_download, write, rejects, write_packs, end_download, fill, for_parquet)
