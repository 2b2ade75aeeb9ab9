"""A host that gzips its files, at the far end of a slow line.

The browser's own throttling would not hold its workers back, so the server does the waiting.
"""

import gzip
import mimetypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from tests.support.browser import running

BITS_PER_SECOND = 20_000_000
_PIECE = 2**15
_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}


class _Host(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        # Beforehand, as a host's cache would have it.
        self.files = {
            f"/{path.relative_to(folder).as_posix()}": gzip.compress(path.read_bytes(), 6)
            for path in folder.rglob("*")
            if path.is_file()
        }
        self._lock = threading.Lock()
        self._busy_until = 0.0

    def wait_for_line(self, size: int) -> None:
        """Return when `size` more bytes would have crossed the line, which all requests share."""
        with self._lock:
            start = max(self._busy_until, time.monotonic())
            self._busy_until = arrival = start + size * 8 / BITS_PER_SECOND
        # One piece may be under way already, or the time between pieces would be lost.
        time.sleep(max(0, arrival - time.monotonic() - _PIECE * 8 / BITS_PER_SECOND))


class _Handler(BaseHTTPRequestHandler):
    server: _Host

    def do_GET(self) -> None:
        path = unquote(urlsplit(self.path).path)
        path += "index.html" if path.endswith("/") else ""
        if (body := self.server.files.get(path)) is None:
            return self.send_error(HTTPStatus.NOT_FOUND)
        kind = _TYPES.get(Path(path).suffix) or mimetypes.guess_type(path)[0]
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind or "application/octet-stream")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        with suppress(ConnectionError):
            self.end_headers()
            for start in range(0, len(body), _PIECE):
                piece = body[start : start + _PIECE]
                self.server.wait_for_line(len(piece))
                self.wfile.write(piece)
        return None

    def log_message(self, format: str, *args: Any) -> None:
        """Standard error is for the samples."""


@contextmanager
def served_slowly(folder: Path) -> Iterator[str]:
    """The URL of `folder`."""
    with running(_Host(folder)) as host:
        yield f"http://127.0.0.1:{host.server_port}/"
