"""Encoding and loading in Chromium, beside the JavaScript and WebAssembly peers."""

from scripts.benchmark.peers import NPM_PACKAGES, grid_table, in_chromium, measure_grid
from scripts.benchmark.run import Run


def report(run: Run) -> str:
    peers = run.peers(*NPM_PACKAGES)
    with in_chromium(run, peers) as runtime:
        grid = measure_grid(run, runtime, peers, "again", "edited")
    return "\n\n".join(grid_table(grid, step) for step in ("cold", "again", "edited", "load"))
