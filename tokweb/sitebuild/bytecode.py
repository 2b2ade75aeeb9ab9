"""Bytecode for the page's Python, which would otherwise compile its sources at every start.

Bytecode suits one Python version only, so the site's own Pyodide compiles it, under Node.js.
"""

import hashlib
import shutil
import time
from pathlib import Path

from tokweb.sitebuild import wheel
from tokweb.sitebuild.downloads import cache_folder, cached, sha256
from tokweb.sitebuild.tools import BuildError, run

_RUNNER = """
import { pathToFileURL } from "node:url";
const [runtime, stdLibURL] = process.argv.slice(1);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const pyodide = await loadPyodide({ indexURL: `${runtime}/`, stdLibURL });
pyodide.mountNodeFS("/job", ".");
pyodide.runPython("import runpy; runpy.run_path('/job/job.py', run_name='__main__')");
"""
_JOB = Path(__file__).with_name("bytecode_job.py")
_KEEP_SECONDS = 24 * 60 * 60


def compile_startup(runtime: Path, micropip: Path, tokweb: Path) -> list[Path]:
    """Compiled forms of Pyodide's standard library and of the two wheels, in that order."""
    stdlib = runtime / "python_stdlib.zip"
    base = _compile("runtime", runtime, stdlib, [stdlib, micropip])
    own = _compile("tokweb", runtime, base / stdlib.name, [tokweb])
    return [base / stdlib.name, next(base.glob("*.whl")), next(own.glob("*.whl"))]


def _compile(kind: str, runtime: Path, stdlib: Path, archives: list[Path]) -> Path:
    def fill(folder: Path) -> None:
        node = shutil.which("node")
        if node is None:
            raise BuildError("Node.js is not on PATH")
        _drop_old(kind)
        job = folder / "job"
        job.mkdir()
        shutil.copyfile(_JOB, job / "job.py")
        for archive in archives:
            shutil.copyfile(archive, job / archive.name)
        command: list[str | Path] = [node, "--input-type=module", "-e", _RUNNER, runtime, stdlib]
        run("run Pyodide under Node.js", command, job)
        for archive in archives:
            _repack(archive, job / "compiled" / archive.name, folder, (job / "tag").read_text())
        shutil.rmtree(job)

    inputs = [Path(__file__), _JOB, runtime / "pyodide.asm.wasm", *archives]
    key = hashlib.sha256(" ".join(map(sha256, inputs)).encode()).hexdigest()[:16]
    return cached(f"bytecode-{kind}-{key}", fill)


def _repack(archive: Path, compiled: Path, folder: Path, python_tag: str) -> None:
    """Each source that has bytecode in `compiled` gives way to it."""
    files = {}
    for name, data in wheel.read_zip(archive).items():
        if (bytecode := compiled / f"{name}c").is_file():
            files[f"{name}c"] = bytecode.read_bytes()
        elif name.endswith(".dist-info/WHEEL"):
            files[name] = data.replace(b"py3-none", f"{python_tag}-none".encode())
        else:
            files[name] = data
    if archive.suffix == ".whl":
        wheel.write_wheel(folder / archive.name.replace("-py3-", f"-{python_tag}-"), files)
    else:
        wheel.write_zip(folder / archive.name, files)


def _drop_old(kind: str) -> None:
    """Every edit to a checkout makes a new entry."""
    for entry in cache_folder().glob(f"bytecode-{kind}-*"):
        if entry.stat().st_mtime < time.time() - _KEEP_SECONDS:
            shutil.rmtree(entry, ignore_errors=True)
