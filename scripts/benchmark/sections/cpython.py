"""Encoding and loading on CPython, beside both references on one thread."""

from functools import partial

from scripts.benchmark.peers import grid_table, measure_grid, on_cpython
from scripts.benchmark.run import Run


def report(run: Run) -> str:
    peers = run.peers("tokenizers-0.23.3", "tokenizers-1.0.0")
    grid = measure_grid(run, partial(on_cpython, run), peers)
    return "\n\n".join(grid_table(grid, step) for step in ("cold", "load"))
