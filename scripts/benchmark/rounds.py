"""Runs cells over and over, the peers of each in turn, and checks every answer."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from scripts.benchmark.errors import TrialError
from scripts.benchmark.jobs import Job, Runtime
from scripts.benchmark.reference import expected_ids
from scripts.benchmark.samples import Sample, wrong_steps

MOST_RUNS = 5


@dataclass(slots=True)
class Cell:
    section: str
    tokenizer: str
    text: str
    jobs: Sequence[Job]
    runs: int = 0
    seconds: float = 0
    failed: list[Job] = field(default_factory=list)


def measure(
    runtime: Runtime, workspace: Path, cells: Sequence[Cell], repeat: int | None, allowance: float
) -> Iterator[Sample]:
    """`repeat` runs of each cell, or else one and then what fits in `allowance` seconds."""
    for cell in schedule(cells, repeat, allowance):
        # Whoever goes first meets another state of the machine, so they take turns at it.
        first = cell.runs % len(cell.jobs)
        for job in (*cell.jobs[first:], *cell.jobs[:first]):
            # A time-out would cost minutes in each run.
            if job in cell.failed:
                continue
            expected = {
                step: expected_ids(workspace / job.tokenizer, workspace / path)
                for step, path in job.texts.items()
            }
            names = (cell.section, cell.tokenizer, cell.text, job.peer)
            start = monotonic()
            try:
                outcome = runtime.run(job)
                sample = Sample(*names, outcome.figures, wrong_steps(outcome, expected))
            except TrialError as error:
                sample = Sample(*names, error=str(error))
                cell.failed.append(job)
            cell.seconds += monotonic() - start
            yield announced(sample)
        cell.runs += 1


def schedule(cells: Sequence[Cell], repeat: int | None, allowance: float) -> Iterator[Cell]:
    """Spare time goes to the cell that has had least, since short times are the noisiest."""
    for _ in range(repeat or 1):
        yield from cells
    while repeat is None:
        left = allowance - sum(cell.seconds for cell in cells)
        fitting = [c for c in cells if c.runs < MOST_RUNS and c.seconds / c.runs <= left]
        if not fitting:
            return
        yield min(fitting, key=lambda cell: cell.seconds)


def announced(sample: Sample) -> Sample:
    """Show progress on standard error, which leaves standard output to the report."""
    figures = "  ".join(f"{step} {value:.4g}" for step, value in sample.figures.items())
    result = f"FAILED: {sample.error}" if sample.error else figures
    names = f"{sample.section} {sample.tokenizer} {sample.text} {sample.peer}"
    print(f"{names}: {result}{'  WRONG IDS' if sample.wrong else ''}", file=sys.stderr, flush=True)
    return sample
