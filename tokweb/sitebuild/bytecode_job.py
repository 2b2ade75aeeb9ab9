"""Runs inside Pyodide: compiles the archives beside this file into the folder `compiled`."""

import importlib
import importlib.util
import marshal
import sys
import sysconfig
import zipfile
from pathlib import Path

# Imported during or soon after a start, on top of what Pyodide and micropip import at once.
_ALSO_NEEDED = (
    "email.message",
    "email.parser",
    "encodings.idna",
    "encodings.latin_1",
    "encodings.utf_16",
    "encodings.utf_8_sig",
    "gzip",
    "importlib.metadata._adapters",
    "importlib.readers",
    "importlib.resources",
    "numbers",
    "tarfile",
)
# PEP 552: tied to a hash of the source, which the importer does not check.
_UNCHECKED_HASH = (1).to_bytes(4, "little")


def _sources_in_use(job: Path) -> set[str]:
    """Bytecode is larger than source, so the standard library gets it only where it is used."""
    sys.path.extend(str(wheel) for wheel in job.glob("micropip-*.whl"))
    for name in ("micropip", *_ALSO_NEEDED):
        importlib.import_module(name)
    sysconfig.get_config_vars()
    files = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    return {file.partition(".zip/")[2] for file in files}


def _compile_archive(path: Path, only: set[str] | None) -> None:
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.endswith(".py") and (only is None or name in only):
                source = archive.read(name)
                header = importlib.util.MAGIC_NUMBER + _UNCHECKED_HASH
                code = marshal.dumps(compile(source, name, "exec", dont_inherit=True))
                target = path.parent / "compiled" / path.name / f"{name}c"
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(header + importlib.util.source_hash(source) + code)


def _main(job: Path) -> None:
    for wheel in job.glob("*.whl"):
        _compile_archive(wheel, None)
    for stdlib in job.glob("*.zip"):
        _compile_archive(stdlib, _sources_in_use(job))
    (job / "tag").write_text(f"cp{sys.version_info.major}{sys.version_info.minor}")


if __name__ == "__main__":
    _main(Path(__file__).parent)
