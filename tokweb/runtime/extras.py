"""Importing the libraries that tokweb can do without."""

import sys
from importlib import import_module
from types import ModuleType

from tokweb.errors import TokwebError

# No installer has these for Pyodide, so each comes with what to do instead.
_NOT_FOR_PYODIDE = {
    "torch": "ask for return_tensors='np', or for lists",
    "dask": "run it without a cluster",
}


class MissingExtraError(TokwebError, ImportError):
    """A library that this feature needs is not installed."""


def require(module: str, purpose: str, package: str | None = None) -> ModuleType:
    """Import `module`, or say in one line how to install `package`, which provides it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        library = module.partition(".")[0]
        package = package or library
        raise MissingExtraError(
            f"{purpose} needs {package}{_advice(library, package)}", details={"library": library}
        ) from error


def _advice(library: str, package: str) -> str:
    if sys.platform != "emscripten":
        return f': run `pip install "{package}"`'
    if library in _NOT_FOR_PYODIDE:
        return f", which does not run in a browser: {_NOT_FOR_PYODIDE[library]}"
    return (
        f': run `%pip install {package}` in a notebook, or `await micropip.install("{package}")`. '
        "The notebook of a tokweb site cannot install it; there, use Python outside the browser"
    )
