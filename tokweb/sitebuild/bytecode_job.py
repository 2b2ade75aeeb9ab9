"""Runs inside Pyodide: compiles the files of /job/sources.zip into /job/bytecode.zip.

It also finds out which files are worth compiling.
"""

import importlib
import importlib.util
import marshal
import sys
import sysconfig
import zipfile
from collections.abc import Container
from pathlib import Path

# What tokweb and Jinja2 import, on top of what Pyodide and micropip import at once.
_ALSO_NEEDED = (
    "csv",
    "email.message",
    "email.parser",
    "encodings.idna",
    "encodings.latin_1",
    "encodings.utf_16",
    "encodings.utf_8_sig",
    "gzip",
    "hashlib",
    "importlib.metadata._adapters",
    "importlib.readers",
    "importlib.resources",
    "numbers",
    "pickle",
    "tarfile",
)
# What the notebook's kernel imports to start, and for the tour.
_KERNEL_NEEDS = ("piplite", "pyodide_kernel", "ipywidgets", "jinja2.sandbox", "jinja2.ext")
# PEP 552: tied to a hash of the source, which the importer does not check.
_UNCHECKED_HASH = (1).to_bytes(4, "little")


def compile_all(only: Container[str] | None = None) -> None:
    """Compile every source, or `only` those named."""
    with (
        zipfile.ZipFile("/job/sources.zip") as sources,
        zipfile.ZipFile("/job/bytecode.zip", "w") as output,
    ):
        for name in sources.namelist():
            if name.endswith(".py") and (only is None or name in only):
                source = sources.read(name)
                header = importlib.util.MAGIC_NUMBER + _UNCHECKED_HASH
                code = marshal.dumps(compile(source, name, "exec", dont_inherit=True))
                output.writestr(name, header + importlib.util.source_hash(source) + code)


def compile_stdlib() -> None:
    """Bytecode is larger than source, so the standard library gets it only where it is used."""
    sys.path.append("/micropip.zip")
    for name in ("micropip", *_ALSO_NEEDED):
        importlib.import_module(name)
    sysconfig.get_config_vars()
    files = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    compile_all({file.partition(".zip/")[2] for file in files})


def list_kernel_imports() -> None:
    """Start a kernel from the wheels in /tmp, and list its source files in /job/imports.txt."""
    packages = sysconfig.get_path("purelib")
    for path in Path("/tmp").glob("*.whl"):
        with zipfile.ZipFile(path) as archive:
            archive.extractall(packages, [n for n in archive.namelist() if not n.endswith(".pyi")])
    importlib.invalidate_caches()
    for name in (*_KERNEL_NEEDS, *_ALSO_NEEDED):
        importlib.import_module(name)
    files = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    names = (file.rpartition("site-packages/")[2].removesuffix("c") for file in files)
    Path("/job/imports.txt").write_text("\n".join(names), "utf-8")
