"""Runs inside Pyodide: compiles the files of /job/sources.zip into /job/bytecode.zip."""

import importlib
import importlib.util
import marshal
import sys
import sysconfig
import zipfile
from collections.abc import Container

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
