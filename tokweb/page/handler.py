"""The one entry point of the page's worker: a JSON request in, a JSON reply out."""

import json
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, BinaryIO

from tokweb.errors import TokwebError
from tokweb.page import decoding, grid, opening, result, tokens
from tokweb.page.session import Arguments, Session

Handler = Callable[[Session, Arguments], Any]

HANDLERS: dict[str, Handler] = {
    "unload": opening.unload,
    "encode": tokens.encode,
    "export": result.export,
    "ids": tokens.ids,
    "tokens": tokens.blocks,
    "point": tokens.point,
    "grid": grid.cells,
    "cut": grid.cut,
    "round_trip": decoding.verdict,
    "decoded": decoding.decoded_blocks,
    "changes": decoding.changes,
    "decode": decoding.decode,
    "decode_blocks": decoding.decode_blocks,
}


def handle(
    session: Session, request: str, files: Mapping[str, BinaryIO] | None = None
) -> str | bytes:
    """Answer `{"name", "args", "inputs"}` with `{"result"}` or `{"error": {"kind", "message"}}`.

    `files` go with the request `load`. A result that is bytes, a download, is returned as it is.
    """
    try:
        message = json.loads(request)
        if "inputs" in message:
            session.update(message["inputs"])
        name, arguments = message["name"], message.get("args", {})
        if name == "load":
            value = opening.load(session, arguments, files or {})
        else:
            session.check_text()
            value = _find(name)(session, arguments)
        return value if isinstance(value, bytes) else json.dumps({"result": value})
    except TokwebError as error:
        return _failure(type(error).__name__, str(error))
    except MemoryError:
        return _OUT_OF_MEMORY
    except Exception as error:
        # In 32-bit WebAssembly, a string of over 2 GB fails before any memory is asked for.
        if isinstance(error, OverflowError) and "too long" in str(error):
            return _OUT_OF_MEMORY
        import traceback

        traceback.print_exc()
        return _failure("InternalError", f"tokweb failed: {type(error).__name__}: {error}")


def _find(name: str) -> Handler:
    if name in HANDLERS:
        return HANDLERS[name]
    inspectors: Mapping[str, Handler] = import_module("tokweb.page.tabs").HANDLERS
    if name not in inspectors:
        raise TokwebError(f"There is no request named {name!r}.")
    return inspectors[name]


def _failure(kind: str, message: str) -> str:
    return json.dumps({"error": {"kind": kind, "message": message}})


# Made ahead of time: there may be no room to make it when it is needed.
_OUT_OF_MEMORY = _failure("MemoryError", "Python ran out of memory.")
