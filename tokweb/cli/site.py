"""The `site` and `serve` commands. They import late, so that other commands start quickly."""

import argparse
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tokweb.sitebuild.server import SiteServer

DEFAULT_PORT = 8000


def add_commands(subparsers: "argparse._SubParsersAction[Any]") -> None:
    about = "build the page and serve it on this machine"
    serve = subparsers.add_parser("serve", help=about, description=about)
    serve.add_argument(
        "--port", type=_port, metavar="N", help=f"default: {DEFAULT_PORT}, or else a free one"
    )
    serve.add_argument("--no-browser", action="store_true", help="only print the address")
    serve.set_defaults(run=_serve)

    about = "build the page as a folder for any static host"
    site = subparsers.add_parser("site", help=about, description=about)
    site.add_argument("folder", type=Path, metavar="DIR", help="your own files there are kept")
    site.add_argument("--notebook", action="store_true", help="add JupyterLite under DIR/lite/")
    site.add_argument(
        "--preset",
        action="append",
        default=[],
        metavar="REPO",
        help="bundle a tokenizer, by Hub name or local path; may be repeated",
    )
    site.add_argument(
        "--pyodide", type=Path, metavar="DIR", help="use this copy of Pyodide in place of npm's"
    )
    site.add_argument("--no-hub", action="store_true", help="let the page contact no other host")
    site.set_defaults(run=_site)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


def _note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _site(args: argparse.Namespace) -> None:
    from tokweb.sitebuild.presets import find_preset
    from tokweb.sitebuild.site import HUB, build_site

    with _ending_as_on_ctrl_c():
        build_site(
            args.folder,
            presets=[find_preset(source) for source in dict.fromkeys(args.preset)],
            notebook=args.notebook,
            pyodide=args.pyodide,
            hub=None if args.no_hub else HUB,
            note=_note,
        )
    print(f"Built the site in {args.folder}")


@contextmanager
def _ending_as_on_ctrl_c() -> Iterator[None]:
    """Let `kill` and a closed terminal unwind the program, which removes its unfinished files."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # Under nohup a hang-up is ignored, and stays so. Only the main thread may set handlers.
    in_main = threading.current_thread() is threading.main_thread()
    taken = [each for each in numbers if in_main and signal.getsignal(each) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _serve(args: argparse.Namespace) -> None:
    import tempfile
    import webbrowser

    with (
        suppress(KeyboardInterrupt),
        _ending_as_on_ctrl_c(),
        tempfile.TemporaryDirectory(prefix="tokweb-serve-") as folder,
        _listen(Path(folder), args.port) as server,
    ):
        _build_what_can_be_had(Path(folder))
        print(f"Serving tokweb at {server.url} (Ctrl+C stops it)", flush=True)
        if not args.no_browser:
            # A terminal browser returns only when it is closed.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()


def _build_what_can_be_had(folder: Path) -> None:
    from tokweb.sitebuild import downloads
    from tokweb.sitebuild.presets import default_presets
    from tokweb.sitebuild.site import build_site
    from tokweb.sitebuild.tools import BuildError

    _note("Building the site. The first build downloads Pyodide and the presets.")
    # Nothing works without these two, so their errors come first and are final.
    downloads.pyodide_runtime()
    downloads.micropip_wheel()
    presets = default_presets(_note)
    try:
        build_site(folder, presets=presets, notebook=True, note=_note)
    except BuildError as error:
        build_site(folder, presets=presets, note=_note)
        _note(f"Leaving out the notebook: {error}")


def _listen(folder: Path, port: int | None) -> "SiteServer":
    from tokweb.sitebuild.server import SiteServer
    from tokweb.sitebuild.tools import BuildError

    try:
        return SiteServer(folder, DEFAULT_PORT if port is None else port)
    except OSError as error:
        if port is None:
            return SiteServer(folder)
        raise BuildError(f"cannot use port {port}: {error.strerror}; try another") from None
