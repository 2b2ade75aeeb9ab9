"""Chromium, a built site, and a loopback server for it."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.support import real_files
from tests.support.quick import needs_download
from tokweb.sitebuild import downloads, wheel
from tokweb.sitebuild.cache import drop_unused, mark_used
from tokweb.sitebuild.presets import Preset
from tokweb.sitebuild.server import SiteServer, _Handler
from tokweb.sitebuild.site import build_site

# The headless shell comes first: the whole browser takes seconds to open a window for each test.
CHROMIUM_NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
)
QUIET_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
)
_KEEP_COMPILED = """async () => {
    window.kept = await WebAssembly.compileStreaming(fetch("pyodide.asm.wasm"));
}"""
_used_ports = set()


def launch_chromium(playwright, *flags):
    """The browser that TOKWEB_CHROMIUM names, else the one on PATH, else Playwright's own."""
    path = _executable(playwright.chromium, CHROMIUM_NAMES)
    return playwright.chromium.launch(executable_path=path, args=[*QUIET_FLAGS, *flags])


def launch_profile(browser_type, folder):
    """A browser on the profile in `folder`. The headless shell would ignore its preferences."""
    path = _executable(browser_type, CHROMIUM_NAMES[1:]) or browser_type.executable_path
    return browser_type.launch_persistent_context(
        folder, executable_path=path, args=QUIET_FLAGS, service_workers="block"
    )


def _executable(browser_type, names):
    """None stands for Playwright's own, which is installed if need be."""
    path = os.environ.get("TOKWEB_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if path is None and not Path(browser_type.executable_path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return path


def preset(name):
    """A preset of one of `real_files.HUB_REPOS`, from the tests' cache."""
    files = ("tokenizer.json", "tokenizer_config.json")
    content = {file: real_files.hub_file(name, file).read_bytes() for file in files}
    return Preset(name, real_files.HUB_REPOS[name], content)


def build(folder, *, presets=("gpt2", "bert-base-uncased"), **options):
    """Build a site in `folder` and return that. `options` are those of `build_site`."""
    needs_download()
    build_site(Path(folder), presets=[preset(name) for name in presets], **options)
    return Path(folder)


def shared_site(**options):
    """A site that nobody may change, built once for these sources and `build`'s `options`.

    Test workers and later runs all get the same folder.
    """
    content = hashlib.sha256(repr(sorted(options.items())).encode() + Path(__file__).read_bytes())
    for name, data in wheel.complete_files().items():
        content.update(name.encode() + hashlib.sha256(data).digest())
    name = f"site-{content.hexdigest()[:16]}"

    def fill(folder):
        drop_unused(real_files.CACHE.glob("site-*"), seconds=60 * 60)
        # A site that lacks its snapshot or its editor must not be kept for later runs.
        build(folder, note=pytest.fail, **options)

    real_files.CACHE.mkdir(parents=True, exist_ok=True)
    # One lock serves every site, since all of them start by compiling the same Python.
    with (real_files.CACHE / "sites.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        folder = real_files.cached(name, fill)
    mark_used(folder)
    return folder


@contextmanager
def running(server):
    """Run a socket server in the background."""
    thread = threading.Thread(target=server.serve_forever, args=[0.02], daemon=True)
    thread.start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
        thread.join()


class OnlineOnly(_Handler):
    """Has no service worker, which would store the whole site, and lets the browser cache."""

    def translate_path(self, path):
        return "" if path.endswith("/sw.js") else super().translate_path(path)

    def send_header(self, name, value):
        super().send_header(name, "max-age=600" if name == "Cache-Control" else value)


@contextmanager
def serve(folder, prefix="/some/sub/path/", handler=_Handler):
    """The URL of `folder`, served on loopback. Its port is new, so its storage is empty."""
    while (server := SiteServer(Path(folder), prefix=prefix)).server_port in _used_ports:
        server.server_close()
    _used_ports.add(server.server_port)
    server.RequestHandlerClass = partial(handler, prefix, directory=str(folder))
    with running(server):
        yield server.url


def new_profile(browser, **options):
    return browser.new_context(
        viewport={"width": 1280, "height": 1000},
        permissions=["clipboard-read", "clipboard-write"],
        **options,
    )


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright, "--process-per-site")
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def profile(chromium):
    """The browser profile that tests share, in which Python need not be compiled again.

    All tabs on 127.0.0.1 run in one process, where V8 shares a compiled WebAssembly module for as
    long as some tab holds it. The first tab is there only to hold Pyodide's.
    """
    with new_profile(chromium) as context:
        keeper = context.new_page()
        with serve(downloads.pyodide_runtime()) as url:
            keeper.goto(url + "pyodide.mjs")
            keeper.evaluate(_KEEP_COMPILED)
        yield context


@pytest.fixture(scope="session")
def built_site():
    return shared_site()
