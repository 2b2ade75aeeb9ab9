"""Importing the libraries that tokweb can do without."""

import sys
from importlib import import_module
from types import ModuleType

from tokweb.errors import TokwebError


class MissingExtraError(TokwebError, ImportError):
    """A library that this feature needs is not installed."""


def require(module: str, purpose: str, package: str | None = None) -> ModuleType:
    """Import `module`, or say in one line how to install `package`, which provides it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        library = module.partition(".")[0]
        package = package or library
        if sys.platform == "emscripten":
            how = (
                f'`%pip install {package}` in a notebook, or `await micropip.install("{package}")`'
            )
        else:
            how = f'`pip install "{package}"`'
        raise MissingExtraError(
            f"{purpose} needs {package}: run {how}", details={"library": library}
        ) from error
