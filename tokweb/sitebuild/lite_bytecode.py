"""Bytecode for the notebook's kernel, which would otherwise compile IPython at every start.

Unlike the page's wheels, these keep their sources, for tracebacks, `??` and completion.
"""

import re
from pathlib import Path, PurePosixPath

from tokweb.sitebuild import bytecode, wheel
from tokweb.sitebuild.cache import cached_by_content
from tokweb.sitebuild.downloads import PYODIDE_PYTHON
from tokweb.sitebuild.node import NodePython

_JOB = Path(__file__).with_name("bytecode_job.py")
_VERSION = PYODIDE_PYTHON.replace(".", "")
_STDLIB = f"/lib/python{_VERSION}.zip/"
# A kernel unpacks every file of a wheel, so these are left out.
_NEVER_READ = re.compile(
    r"""
      numpy/(.*/)?tests/
    | jedi/third_party/(typeshed/\w+/2|django-stubs)/  # Stubs for Python 2 and for Django.
    | tokweb/page/
    | tokweb/display/static/(?!example/|index\.html)   # The widget starts on the page's example.
    """,
    re.VERBOSE,
)
_SELDOM_IMPORTED = ("tokweb/cli/", "tokweb/conformance/", "tokweb/data/", "tokweb/sitebuild/")


def compiled_kernel(python: NodePython, wheels: list[Path]) -> list[Path]:
    """The standard library and `wheels`, with bytecode for what a kernel imports."""
    stdlib = python.runtime / "python_stdlib.zip"

    def fill(folder: Path) -> None:
        contents = {path.name: _used_files(path) for path in wheels}
        library = wheel.read_zip(stdlib)
        every_file = {name: data for files in contents.values() for name, data in files.items()}
        # Python corrects the path in a folder's bytecode, but not in a zip's.
        sources = every_file | {_STDLIB + name: data for name, data in library.items()}
        imported = _imported(python, folder, wheels) & sources.keys()
        compiled = bytecode.compile_changed(python, {n: sources[n] for n in sorted(imported)})
        for name, files in contents.items():
            wheel.write_wheel(folder / name, _with_pycache(files, compiled))
        beside = {f"{n}c": compiled[_STDLIB + n] for n in library if _STDLIB + n in compiled}
        wheel.write_zip(folder / stdlib.name, library | beside)

    folder = cached_by_content("kernel", [Path(__file__), _JOB, python.stdlib, *wheels], fill)
    return [folder / path.name for path in (stdlib, *wheels)]


def compile_tokweb(python: NodePython, source: Path, target: Path) -> None:
    """It is apart from the rest because it changes far more often."""
    files = _used_files(source)
    needed = {n: data for n, data in files.items() if not n.startswith(_SELDOM_IMPORTED)}
    wheel.write_wheel(target, _with_pycache(files, bytecode.compile_changed(python, needed)))


def _imported(python: NodePython, folder: Path, wheels: list[Path]) -> set[str]:
    """Bytecode is larger than source, so only the files that a kernel's start reads get it."""
    code = "import runpy; runpy.run_path('/job.py')['list_kernel_imports']()"
    files = {"/job.py": _JOB} | {f"/tmp/{path.name}": path for path in wheels}
    python.run(code, folder, files=files)
    return set((folder / "imports.txt").read_text("utf-8").splitlines())


def _used_files(path: Path) -> wheel.Files:
    files = wheel.read_zip(path).items()
    return {name: data for name, data in files if not (_NEVER_READ.match(name) or name[-1] == "/")}


def _with_pycache(files: wheel.Files, compiled: wheel.Files) -> wheel.Files:
    def in_pycache(source: PurePosixPath) -> str:
        return str(source.parent / "__pycache__" / f"{source.stem}.cpython-{_VERSION}.pyc")

    return files | {in_pycache(PurePosixPath(n)): compiled[n] for n in files if n in compiled}
