"""Running a job over its parts, here or elsewhere. `audit` and `prepare` both go through this."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Any

from tokweb.data import readers, workers
from tokweb.data.audit.report import SideBySide
from tokweb.data.job import Done, Job
from tokweb.data.parts import Part
from tokweb.data.totals import Settled, Totals
from tokweb.errors import SettingError
from tokweb.interface import arguments

Rows = str | os.PathLike[str] | Iterable[Any]


class Run:
    """The totals of each of a job's tokenizers, and who does the work."""

    def __init__(self, job: Job, *, jobs: int = 1, scheduler: str | None = None) -> None:
        if arguments.count("jobs", jobs) < 1:
            raise SettingError("jobs must be at least 1")
        if scheduler is not None and jobs > 1:
            raise SettingError("a cluster has its own workers: give jobs or a scheduler, not both")
        self.job, self._jobs, self._scheduler = job, jobs, scheduler
        self.totals = [Totals(job, tok) for tok in job.tokenizers.values()]

    def over(
        self, parts: Iterable[Part], on_part: Callable[[Part, Settled], object] | None = None
    ) -> None:
        """Add up the parts. `on_part` sees what each adds, for the first tokenizer."""
        job = self.job
        if self._scheduler is not None:
            results = workers.on_cluster(job, parts, self._scheduler)
        elif self._jobs > 1:
            results = workers.in_processes(job, parts, self._jobs)
        else:
            results = ((part, job.run(part)) for part in parts)
        with closing(results):
            for part, done in results:
                settled = self.add(part, done)
                if on_part:
                    on_part(part, settled)

    def add(self, part: Part, done: list[Done]) -> Settled:
        """Take in the next part's results. It gives what they add for the first tokenizer."""
        settled = [totals.add(part, each) for totals, each in zip(self.totals, done, strict=True)]
        return settled[0]

    def finish(self) -> SideBySide:
        """Each tokenizer's report, with the packs that were still open counted too."""
        for totals in self.totals:
            for _ in totals.finish():
                pass
        return self.reports

    @property
    def reports(self) -> SideBySide:
        """Each tokenizer's report so far."""
        pairs = zip(self.job.tokenizers, self.totals, strict=True)
        return SideBySide({name: totals.report for name, totals in pairs})


def sources_in(rows: Rows) -> list[Any]:
    """A list of `Path`s is several files. Anything else is one source."""
    if isinstance(rows, list | tuple) and rows and all(isinstance(r, os.PathLike) for r in rows):
        return list(rows)
    return [rows]


def parts_of(
    job: Job, rows: Rows, encoding: str | None, every_column: bool = False
) -> Iterator[Part]:
    """The parts of what a Python caller gives."""
    for each in sources_in(rows):
        field = job.options.field
        with readers.opened(
            each, field=field, encoding=encoding, every_column=every_column
        ) as source:
            yield from job.parts(source.name, source.records)
