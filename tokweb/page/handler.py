"""The one entry point of the page's worker: a JSON request in, a JSON reply out."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict
from importlib import import_module
from typing import BinaryIO, TypedDict

from tokweb.errors import TokwebError
from tokweb.page import decoding, grid, opening, tokens
from tokweb.page.remedies import ON_THE_PAGE
from tokweb.page.session import Session
from tokweb.page.tabs import TABS

Request = Callable[..., object]

_FIRST_SCREEN: dict[str, Request] = {
    function.__name__: function
    for module in (opening, tokens, grid, decoding)
    for function in module.REQUESTS
}
# These are imported on first use, so that the first ids do not wait for them.
# Their requests are named `module.function`.
_MODULES = ("file_kinds", "hub", "round_trip", "readers", "export", "pickles", "data")
_CHAT_MODULES = ("chat", "plain_form", "templates")
_ON_DEMAND = {
    **{name: f"tokweb.page.{name}" for name in (*_MODULES, *_CHAT_MODULES)},
    **{name: f"tokweb.page.tabs.{name}" for name in TABS},
}


class Failure(TypedDict):
    """The reply to a request that was refused. The message is written for the user."""

    kind: str
    message: str
    remedy: str | None
    """The name of the remedy, for which the page may have a control to offer."""
    details: dict[str, str]


def handle(
    session: Session, request: str, files: Mapping[str, BinaryIO] | None = None
) -> str | bytes:
    """Answer `{"name", "args", "inputs"}` with `{"result"}` or `{"error": Failure}`.

    A result that is bytes, a download, is returned as it is.
    """
    try:
        message = json.loads(request)
        session.files = files or {}
        if "inputs" in message:
            session.update(message["inputs"])
        value = _find(message["name"])(session, **message.get("args", {}))
        return value if isinstance(value, bytes) else json.dumps({"result": value}, default=asdict)
    except TokwebError as error:
        return _failure(type(error).__name__, error.worded(ON_THE_PAGE), error)
    except MemoryError:
        return _OUT_OF_MEMORY
    except Exception as error:
        # In 32-bit WebAssembly, a string of over 2 GB fails before any memory is asked for.
        if isinstance(error, OverflowError) and "too long" in str(error):
            return _OUT_OF_MEMORY
        import traceback

        traceback.print_exc()
        return _failure("InternalError", f"tokweb failed: {type(error).__name__}: {error}")
    finally:
        session.files = {}


def every_request() -> dict[str, Request]:
    """All the requests by name. This imports the modules that otherwise wait for first use."""
    requests = dict(_FIRST_SCREEN)
    for module in _ON_DEMAND:
        requests |= _requests_of(module)
    return requests


def _find(name: str) -> Request:
    module = name.partition(".")[0]
    requests = _requests_of(module) if module in _ON_DEMAND else _FIRST_SCREEN
    if name not in requests:
        raise TokwebError(f"There is no request named {name!r}.")
    return requests[name]


def _requests_of(module: str) -> dict[str, Request]:
    functions = import_module(_ON_DEMAND[module]).REQUESTS
    return {f"{module}.{function.__name__}": function for function in functions}


def _failure(kind: str, message: str, error: TokwebError | None = None) -> str:
    remedy, details = (error.remedy, error.details) if error else (None, {})
    return json.dumps(
        {"error": Failure(kind=kind, message=message, remedy=remedy, details=details)}
    )


# Made ahead of time: there may be no room to make it when it is needed.
_OUT_OF_MEMORY = _failure("MemoryError", "Python ran out of memory.")
