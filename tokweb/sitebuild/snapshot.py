"""Python's memory, saved with tokweb imported, so that the page need not start Python afresh.

Pyodide's snapshot API is private, which is sound only because a site ships the very Pyodide that
made its snapshot. site/engine/python.js restores it.
"""

import gzip
from pathlib import Path

from tokweb.sitebuild.cache import cached_by_content
from tokweb.sitebuild.node import NodePython

# A snapshot holds no files, so the worker writes the wheel here again for later imports.
WHEEL_PATH = "/lib/tokweb.zip"
_PREPARE = f"""
import sys
sys.path.append({WHEEL_PATH!r})
from tokweb.page.worker import warm_up
warm_up()
"""


def make_snapshot(python: NodePython, tokweb: Path) -> Path:
    """The snapshot for the wheel `tokweb`. It is gzipped here, since a host may not do that."""

    def fill(folder: Path) -> None:
        memory = folder / "memory"
        python.run(_PREPARE, folder, files={WHEEL_PATH: tokweb}, snapshot=memory)
        memory.write_bytes(gzip.compress(memory.read_bytes(), 6, mtime=0))

    return cached_by_content("snapshot", [Path(__file__), python.stdlib, tokweb], fill) / "memory"
