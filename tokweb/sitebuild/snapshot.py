"""Python's memory, saved with tokweb imported, so that the page need not start Python afresh.

Pyodide's snapshot API is private, which is sound only because a site ships the very Pyodide that
made its snapshot. site/engine/snapshot.js restores it.
"""

import gzip
from pathlib import Path

from tokweb.sitebuild.cache import cached_by_content
from tokweb.sitebuild.downloads import PYODIDE_PYTHON
from tokweb.sitebuild.node import NodePython

# A snapshot holds no files, so the worker writes these two again for later imports.
_STDLIB_PATH = f"/lib/python{PYODIDE_PYTHON.replace('.', '')}.zip"
_WHEEL_PATH = "/lib/tokweb.zip"
# Memory begins with the interpreter's static data, which the .wasm file brings anyway. Storing only
# what has changed there takes a quarter off the download.
_STATIC_BYTES = 4 * 2**20
_PREPARE = f"""
import pathlib, sys
sys.path.append({_WHEEL_PATH!r})
from tokweb.page.worker import warm_up
warm_up(pathlib.Path("/tmp"))
"""


def make_snapshot(python: NodePython, tokweb: Path, example: Path) -> Path:
    """The snapshot for the wheel `tokweb`, ready for the tokenizer in the folder `example`.

    It is gzipped here, since a host may not do that.
    """
    files = {_WHEEL_PATH: tokweb} | {f"/tmp/{path.name}": path for path in example.iterdir()}

    def fill(folder: Path) -> None:
        memory = folder / "memory"
        python.run(_PREPARE, folder, files=files, snapshot=memory, static_bytes=_STATIC_BYTES)
        memory.write_bytes(gzip.compress(memory.read_bytes(), 6, mtime=0))

    inputs = [Path(__file__), python.stdlib, *sorted(files.values(), key=lambda path: path.name)]
    return cached_by_content("snapshot", inputs, fill) / "memory"


def describe(snapshot: Path) -> dict[str, int | str]:
    """What the page needs to know to restore it."""
    packed = snapshot.read_bytes()
    return {
        "size": len(packed),
        # A gzip file ends with the length of its content.
        "length": int.from_bytes(packed[-4:], "little"),
        "staticBytes": _STATIC_BYTES,
        "stdlibPath": _STDLIB_PATH,
        "wheelPath": _WHEEL_PATH,
    }
