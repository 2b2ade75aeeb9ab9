"""The Python half of a site: Pyodide, the wheels that its worker installs, and the snapshot."""

import shutil
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from tokweb.sitebuild import bytecode, downloads, snapshot, wheel
from tokweb.sitebuild.tools import BuildError, Note

STDLIB = "python_stdlib.zip"
# Beside the release's own file, so that pyodide/ stays an ordinary Pyodide.
_COMPILED_STDLIB = "python_stdlib.compiled.zip"
# Not .gz, which some hosts would unpack on the way and others not.
_SNAPSHOT = "snapshot/memory.bin"


def add_python(build: Path, runtime: Path, scratch: Path, note: Note) -> dict[str, Any]:
    """Put the files in `build`, and return what site.json says of them."""
    tokweb = scratch / wheel.wheel_name()
    wheel.write_wheel(tokweb, wheel.lean_files())
    wheels = [downloads.micropip_wheel(), tokweb, *_jinja_wheels(note)]
    files = {f"pyodide/{name}": runtime / name for name in downloads.PYODIDE_FILES}
    stdlib, saved = STDLIB, None
    try:
        python = bytecode.compiled_python(runtime, wheels[0])
        wheels, stdlib = bytecode.compiled_wheels(python, wheels), _COMPILED_STDLIB
        files[f"pyodide/{stdlib}"] = python.stdlib
        files[_SNAPSHOT] = memory = snapshot.make_snapshot(python, wheels[1], build / "example")
        saved = {"url": _SNAPSHOT, **snapshot.describe(memory)}
    except (BuildError, BadZipFile) as error:
        note(f"The page will start more slowly, with no snapshot of Python's memory: {error}")

    addresses = [f"wheels/page/{path.name}" for path in wheels]
    for name, source in (files | dict(zip(addresses, wheels, strict=True))).items():
        (build / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, build / name)
    fetched = [stdlib if name == STDLIB else name for name in downloads.PYODIDE_FILES]
    sizes = {name: (build / "pyodide" / name).stat().st_size for name in fetched}
    micropip, page_wheel, *jinja = addresses
    return {
        "pyodide": {"path": "pyodide/", "stdlib": f"pyodide/{stdlib}", "files": sizes},
        "micropip": micropip,
        "wheel": page_wheel,
        "snapshot": saved,
        "extras": {"jinja2": jinja},
    }


def _jinja_wheels(note: Note) -> list[Path]:
    try:
        return downloads.jinja_wheels()
    except BuildError as error:
        note(f"The page will not render chat templates: {error}")
        return []
