"""Bytecode for the page's Python, which would otherwise compile its sources at every start."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from tokweb.sitebuild import wheel
from tokweb.sitebuild.cache import DAY, cached, cached_by_content, drop_unused, mark_used
from tokweb.sitebuild.downloads import PYODIDE_PYTHON
from tokweb.sitebuild.node import RUNNER, NodePython

_JOB = Path(__file__).with_name("bytecode_job.py")
_TAG = f"cp{PYODIDE_PYTHON.replace('.', '')}"


def compiled_python(runtime: Path, micropip: Path) -> NodePython:
    """Pyodide with a partly compiled standard library, and a snapshot for later jobs."""
    source = runtime / "python_stdlib.zip"

    def fill(folder: Path) -> None:
        files = wheel.read_zip(source)
        compiled = _run_job(NodePython(runtime, source), folder, "stdlib", files, micropip)
        wheel.write_zip(folder / source.name, _with_bytecode(files, compiled))
        NodePython(runtime, folder / source.name).run("", folder, snapshot=folder / "memory")

    inputs = [Path(__file__), _JOB, RUNNER, runtime / "pyodide.asm.wasm", source, micropip]
    folder = cached_by_content("python", inputs, fill)
    return NodePython(runtime, folder / source.name, folder / "memory")


def compiled_wheels(python: NodePython, wheels: list[Path]) -> list[Path]:
    """The wheels with bytecode in place of their sources."""

    def fill(folder: Path) -> None:
        contents = {path.name: wheel.read_zip(path) for path in wheels}
        every_file = {name: data for files in contents.values() for name, data in files.items()}
        compiled = compile_changed(python, every_file)
        for name, files in contents.items():
            wheel.write_wheel(folder / renamed(name), _with_bytecode(files, compiled))

    def renamed(name: str) -> str:
        return name.replace("-py3-", f"-{_TAG}-")

    folder = cached_by_content("compiled", [Path(__file__), python.stdlib, *wheels], fill)
    return [folder / renamed(path.name) for path in wheels]


def compile_changed(python: NodePython, files: Mapping[str, bytes]) -> wheel.Files:
    """Bytecode for each source among `files`. Only those that no build has seen are compiled."""
    store = cached(f"bytecode-{python.stdlib.parent.name}", lambda folder: None)
    places = {
        name: store / hashlib.sha256(name.encode() + b"\0" + data).hexdigest()
        for name, data in files.items()
        if name.endswith(".py")
    }
    if changed := {name: files[name] for name, place in places.items() if not place.exists()}:
        with tempfile.TemporaryDirectory(dir=store) as scratch:
            for name, bytecode in _run_job(python, Path(scratch), "all", changed).items():
                # Written aside first, so that another build never reads half a file.
                Path(scratch, "next").write_bytes(bytecode)
                os.replace(Path(scratch, "next"), places[name])
    for place in places.values():
        mark_used(place)
    drop_unused(store.iterdir(), 7 * DAY)
    return {name: place.read_bytes() for name, place in places.items()}


def _run_job(
    python: NodePython, parent: Path, which: str, files: wheel.Files, micropip: Path | None = None
) -> wheel.Files:
    """What bytecode_job.py's `compile_{which}` makes of `files`, by the sources' names."""
    job = parent / "job"
    wheel.write_zip(job / "sources.zip", files)
    python.run(
        f"import runpy; runpy.run_path('/job.py')['compile_{which}']()",
        job,
        files={"/job.py": _JOB} | ({"/micropip.zip": micropip} if micropip else {}),
    )
    compiled = wheel.read_zip(job / "bytecode.zip")
    shutil.rmtree(job)
    return compiled


def _with_bytecode(files: Mapping[str, bytes], compiled: Mapping[str, bytes]) -> wheel.Files:
    """`files`, in which each source that has bytecode gives way to it."""
    result = {}
    for name, data in files.items():
        if name in compiled:
            result[f"{name}c"] = compiled[name]
        elif name.endswith(".dist-info/WHEEL"):
            result[name] = data.replace(b"py3-none", f"{_TAG}-none".encode())
        else:
            result[name] = data
    return result
