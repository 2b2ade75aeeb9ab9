"""Checking a whole data set: how many tokens it has, how long its rows are, and which are broken.

The readers give numbered rows, `job` groups them into parts, `checks` makes a `Report` for each
part, and the reports add up.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, overload

from tokweb.data import readers
from tokweb.data.audit import workers
from tokweb.data.audit.findings import Example, Finding
from tokweb.data.audit.job import Job, Part
from tokweb.data.audit.lengths import Lengths
from tokweb.data.audit.report import Report, SideBySide
from tokweb.errors import SettingError
from tokweb.interface import arguments
from tokweb.tokenizer import AnyTokenizer

__all__ = ["Example", "Finding", "Lengths", "Report", "SideBySide", "add_up", "audit"]

Rows = str | os.PathLike[str] | Iterable[Any]


@overload
def audit(
    tok: AnyTokenizer,
    rows: Rows,
    *,
    max_length: int | None = None,
    field: str | None = None,
    template: str | None = None,
    encoding: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Report: ...


@overload
def audit(
    tok: Mapping[str, AnyTokenizer] | list[AnyTokenizer],
    rows: Rows,
    *,
    max_length: int | None = None,
    field: str | None = None,
    template: str | None = None,
    encoding: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> SideBySide: ...


def audit(
    tok: AnyTokenizer | Mapping[str, AnyTokenizer] | list[AnyTokenizer],
    rows: Rows,
    *,
    max_length: int | None = None,
    field: str | None = None,
    template: str | None = None,
    encoding: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Report | SideBySide:
    """Count the tokens of a data set and find its broken rows, in bounded memory.

    `rows` is a path, or any iterable of rows, a `datasets.Dataset` or a DataFrame. `field` names
    the field to read if none of the usual ones is there, and `template` is a chat template's name
    or source. A dict or a list of tokenizers gives their reports side by side. The work is shared
    among `jobs` processes, or by the Dask cluster whose `scheduler` has this address.

    ```python
    report = tokweb.audit(tok, "train.jsonl", max_length=2048)
    report.tokens, report.lengths.percentile(99), report.findings["too long"].rows
    ```
    """
    if isinstance(tok, Mapping):
        named = {str(name): each for name, each in tok.items()}
    elif isinstance(tok, list | tuple):
        named = {f"tokenizer {number}": each for number, each in enumerate(tok, 1)}
    else:
        named = {"the tokenizer": tok}
    if not named:
        raise SettingError("audit needs at least one tokenizer")
    job = Job(named, max_length=max_length, field=field, template=template)
    with readers.opened(rows, field=field, encoding=encoding) as source:
        parts = job.parts(source.name, source.records)
        reports = add_up(job, parts, jobs=jobs, scheduler=scheduler)
    if isinstance(tok, Mapping | list | tuple):
        return SideBySide(dict(zip(named, reports, strict=True)))
    return reports[0]


def add_up(
    job: Job,
    parts: Iterable[Part],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    on_part: Callable[[list[Report]], object] | None = None,
) -> list[Report]:
    """Each tokenizer's report for all the parts. `on_part` sees the sums so far."""
    if arguments.count("jobs", jobs) < 1:
        raise SettingError("jobs must be at least 1")
    if scheduler is not None and jobs > 1:
        raise SettingError("a cluster has its own workers: give jobs or a scheduler, not both")
    results: Iterator[list[Report]]
    if scheduler is not None:
        results = workers.on_cluster(job, parts, scheduler)
    elif jobs > 1:
        results = workers.in_processes(job, parts, jobs)
    else:
        results = map(job.run, parts)
    totals = job.empty_reports()
    for reports in results:
        for total, report in zip(totals, reports, strict=True):
            total.add_part(report)
        if on_part:
            on_part(totals)
    return totals
