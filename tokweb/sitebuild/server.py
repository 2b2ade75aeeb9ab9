"""A static file server for this machine alone."""

import sys
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"
# Browsers refuse modules and WebAssembly of the wrong type, and systems' own tables vary.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html; charset=utf-8",
    ".ipynb": "application/json",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".whl": "application/zip",
}


class SiteServer(ThreadingHTTPServer):
    """Serves `folder` on loopback, under the path `prefix`. Port 0 picks a free one."""

    # A page asks for all of its modules at once.
    request_queue_size = 128
    # On Windows this option would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, folder: Path, port: int = 0, prefix: str = "/") -> None:
        super().__init__((HOST, port), partial(_Handler, prefix, directory=str(folder)))
        self.url = f"http://{HOST}:{self.server_port}{prefix}"

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A browser that leaves a page drops its downloads.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, prefix: str, *args: Any, directory: str) -> None:
        self.prefix = prefix
        self.extensions_map = _TYPES
        super().__init__(*args, directory=directory)

    def translate_path(self, path: str) -> str:
        if not path.startswith(self.prefix) or "%00" in path:
            return ""
        return super().translate_path("/" + path.removeprefix(self.prefix))

    def list_directory(self, path: object) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        if getattr(self, "path", "").startswith(f"{self.prefix}wheels/"):
            # Other people's Pyodide pages install the wheel from here.
            self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the terminal for the address."""
