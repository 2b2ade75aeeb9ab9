"""Running a job into its files, which appear whole or not at all."""

import os
from array import array
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO, Any

from tokweb.data.outputs import Columns
from tokweb.data.parts import Part
from tokweb.data.prepare.lines import Layout, json_line, reject
from tokweb.data.prepare.metadata import metadata_file, metadata_of
from tokweb.data.prepare.result import Prepared
from tokweb.data.prepare.writers import FillingWriter, JsonLinesWriter, ParquetWriter, Writer
from tokweb.data.run import Run
from tokweb.data.totals import Entry, Settled
from tokweb.errors import SettingError
from tokweb.formats import atomic


@dataclass(frozen=True)
class Targets:
    """The files to write."""

    out: str | os.PathLike[str]
    rejects: str | os.PathLike[str] | None
    names_files: bool
    """Whether the rows come from several files, so that each must say which."""

    def __post_init__(self) -> None:
        if not os.fsdecode(self.out).lower().endswith((".parquet", ".jsonl")):
            raise SettingError(f"{os.fsdecode(self.out)} must end in .parquet or .jsonl")
        paths = self._paths
        if len(set(map(os.path.realpath, paths))) < len(paths):
            raise SettingError("the rejects need a file of their own")

    @property
    def is_parquet(self) -> bool:
        """Otherwise it is JSON Lines."""
        return os.fsdecode(self.out).lower().endswith(".parquet")

    @property
    def metadata(self) -> str | None:
        """JSON Lines has no place for metadata, so that goes into a file beside it."""
        return None if self.is_parquet else f"{os.fsdecode(self.out)}.meta"

    @property
    def _paths(self) -> list[str]:
        return [os.fsdecode(path) for path in (self.out, self.rejects, self.metadata) if path]

    def refuse_overwriting(self, inputs: Iterable[Any]) -> None:
        """`inputs` are paths, open files or any other source of rows."""
        read = [status for source in inputs for status in _statuses(source)]
        for path in self._paths:
            if any(os.path.samestat(own, other) for own in _statuses(path) for other in read):
                raise SettingError(
                    f"{path} is one of the inputs, and would be lost: pick another name"
                )


def _statuses(source: Any) -> list[os.stat_result]:
    """Of the files behind a source, whatever link or spelling leads to them."""
    with suppress(OSError, ValueError):
        if isinstance(source, str | os.PathLike):
            return [os.stat(source)]
        if hasattr(source, "fileno"):
            return [os.fstat(source.fileno())]
    if hasattr(source, "scanner"):  # A `pyarrow.dataset`.
        return [status for path in getattr(source, "files", ()) for status in _statuses(path)]
    # A `datasets.Dataset` remembers the files that it was loaded from.
    origins = getattr(source, "download_checksums", None)
    return [s for path in origins for s in _statuses(path)] if isinstance(origins, dict) else []


def write(
    run: Run, parts: Iterable[Part], targets: Targets, on_part: Callable[[], object] | None = None
) -> Prepared:
    """Write what the run's one tokenizer makes of the parts."""
    job, [totals] = run.job, run.totals
    metadata = metadata_of(job)
    layout = Layout(is_packed=job.options.pack, names_files=targets.names_files)
    with ExitStack() as stack:
        # Entered first, the output takes its name last, once everything else is in place.
        file = stack.enter_context(atomic.replacing(targets.out))
        rejects = (
            stack.enter_context(atomic.replacing(targets.rejects)) if targets.rejects else None
        )
        if targets.metadata:
            beside = stack.enter_context(atomic.replacing(targets.metadata))
            beside.write(metadata_file(metadata))
        writer = _writer(stack, file, targets, metadata, layout)
        folder = os.path.dirname(os.path.realpath(targets.out))
        writer = FillingWriter(writer, stack.enter_context(TemporaryFile(dir=folder)))

        def take(part: Part, settled: Settled) -> None:
            for group in settled.groups:
                writer.write(layout.columns(group))
            for record, verdict in settled.verdicts:
                if rejects and verdict.is_rejected:
                    rejects.write(json_line(reject(part.file, record, verdict)))
            if on_part:
                on_part()

        run.over(parts, take)
        for pack in totals.finish():
            writer.write(layout.columns(pack))
        writer.close()
        file.flush()  # A full disk must show before any file has taken its name.
    rejects_name = os.fsdecode(targets.rejects) if targets.rejects else None
    return Prepared(os.fsdecode(targets.out), rejects_name, totals.report, metadata)


def _writer(
    stack: ExitStack, file: IO[bytes], targets: Targets, metadata: dict[str, Any], layout: Layout
) -> Writer:
    if not targets.is_parquet:
        return JsonLinesWriter(file)
    no_ids: Columns = {"input_ids": array("q"), "labels": array("q")}
    writer = ParquetWriter(file, metadata, layout.columns([Entry("", 0, no_ids)]))
    stack.callback(writer.abandon)
    return writer
