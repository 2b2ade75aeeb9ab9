"""One GET request: the seam between CPython's sockets and a browser's XMLHttpRequest."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from tokweb.formats.sources.files import SIZE_LIMIT, read_up_to

IN_BROWSER = sys.platform == "emscripten"

_TIMEOUT_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Mapping[str, str] = field(default_factory=dict)
    """By their names in lower case."""
    body: bytes = b""


def response(status: int, headers: Mapping[str, str], body: bytes = b"") -> Response:
    """An answer whose headers may be in any letter case."""
    return Response(status, {name.lower(): value for name, value in headers.items()}, body)


def get(url: str, headers: Mapping[str, str]) -> Response:
    """Raises ConnectionError if no whole answer comes. The body stops just past the size limit."""
    return _get_in_browser(url, headers) if IN_BROWSER else _get_with_urllib(url, headers)


def _get_with_urllib(url: str, headers: Mapping[str, str]) -> Response:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.parse import urlsplit
    from urllib.request import HTTPRedirectHandler, Request, build_opener

    class Redirects(HTTPRedirectHandler):
        def redirect_request(self, req: Request, *details: Any) -> Request | None:
            follow = super().redirect_request(req, *details)
            # Downloads are sent on to storage hosts, which must not see the user's token.
            if follow and urlsplit(follow.full_url)[:2] != urlsplit(url)[:2]:
                follow.remove_header("Authorization")
            return follow

    try:
        request = Request(url, headers=dict(headers))
        with build_opener(Redirects).open(request, timeout=_TIMEOUT_SECONDS) as answer:
            body = read_up_to(answer, SIZE_LIMIT + 1)
            if answer.length and len(body) <= SIZE_LIMIT:
                raise ConnectionError("the download was cut off")
            return response(answer.status, dict(answer.headers), body)
    except HTTPError as error:
        with error:
            return response(error.code, dict(error.headers))
    except (OSError, HTTPException, ValueError) as error:
        raise ConnectionError(getattr(error, "reason", None) or error) from None


def _get_in_browser(url: str, headers: Mapping[str, str]) -> Response:
    js, ffi = import_module("js"), import_module("pyodide.ffi")
    if not hasattr(js, "XMLHttpRequest"):
        raise ConnectionError("this JavaScript runtime has no XMLHttpRequest")
    # A page's main thread may only wait for text; this charset gives a character for each byte.
    as_text = hasattr(js, "document")
    request = js.XMLHttpRequest.new()
    try:
        request.open("GET", url, False)
        if as_text:
            request.overrideMimeType("text/plain; charset=x-user-defined")
        else:
            request.responseType = "arraybuffer"
        for name, value in headers.items():
            request.setRequestHeader(name, value)
        request.send()
    except ffi.JsException:
        raise ConnectionError("the browser is offline, or blocked the request") from None
    # Asking for a header that the server does not expose would log an error.
    lines = request.getAllResponseHeaders().splitlines()
    found = {name: value for name, _, value in (line.partition(": ") for line in lines)}
    if request.status != 200:
        return response(request.status, found)
    if as_text:
        return response(200, found, request.responseText.encode("utf-16-le")[::2])
    return response(200, found, request.response.slice(0, SIZE_LIMIT + 1).to_bytes())
