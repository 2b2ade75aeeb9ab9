"""Lays out the static site: the page, Pyodide, the wheels, presets and site.json."""

import hashlib
import json
import re
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tokweb.formats.sources.hub import FORMS, LISTED
from tokweb.sitebuild import downloads, lite, wheel
from tokweb.sitebuild.libraries import add_libraries
from tokweb.sitebuild.presets import Preset
from tokweb.sitebuild.publish import file_hashes, publish
from tokweb.sitebuild.python import STDLIB, add_python
from tokweb.sitebuild.tools import BuildError, Note

HUB = "https://huggingface.co"
# The Hub redirects downloads to hosts under these names, and changes them now and then.
_HUB_DOWNLOAD_HOSTS = ("https://*.huggingface.co", "https://*.hf.co")
# micropip wants a version in the file name, but does not compare it with the one inside.
LATEST_WHEEL = "wheels/latest/tokweb-0-py3-none-any.whl"


def build_site(
    folder: Path,
    *,
    presets: Sequence[Preset] = (),
    notebook: bool = False,
    pyodide: Path | None = None,
    hub: str | None = HUB,
    note: Note = warnings.warn,
) -> None:
    """Build the site in `folder`, which changes only if the whole build succeeds."""
    if folder.exists() and not folder.is_dir():
        raise BuildError(f"{folder} is a file: name a folder for the site")
    if notebook:
        lite.check_tools()
    runtime = downloads.pyodide_runtime(pyodide)
    with tempfile.TemporaryDirectory(prefix="tokweb-build-") as scratch:
        build = Path(scratch, "site")
        _add_page(build, hub)
        add_libraries(build, note)
        settings = {
            **add_python(build, runtime, Path(scratch), note),
            "presets": _add_presets(build, presets),
            "hub": hub,
            "hub_forms": FORMS,
            "hub_listed": LISTED,
            "notebook": lite.ADDRESS if notebook else None,
        }
        _seal(build, settings)
        # What follows is not the page's, so it is neither hashed nor stored for offline use.
        public_wheel = build / "wheels" / wheel.wheel_name()
        wheel.write_wheel(public_wheel, wheel.complete_files())
        _copy(public_wheel, build / LATEST_WHEEL)
        if notebook:
            lite.build_lite(build / "lite", runtime, public_wheel, _tokenizer_files(build))
        # Without this, GitHub Pages drops files whose names start with an underscore.
        (build / ".nojekyll").touch()
        publish(build, folder)


def _add_page(build: Path, hub: str | None) -> None:
    for name, data in wheel.page_files().items():
        _write(build / name, data)
    hosts = [hub, *_HUB_DOWNLOAD_HOSTS] if hub == HUB else [hub] if hub else []
    _fill_in(build / "index.html", "connect-src 'self'", " ".join(["connect-src 'self'", *hosts]))


def _add_presets(build: Path, presets: Sequence[Preset]) -> list[dict[str, Any]]:
    entries: dict[str, dict[str, Any]] = {}
    for preset in presets:
        slug = stem = re.sub(r"[^a-z0-9]+", "-", preset.name.lower()).strip("-") or "preset"
        name, number = preset.name, 1
        while slug in entries:
            number += 1
            slug, name = f"{stem}-{number}", preset.repo or f"{preset.name} ({number})"
        files = []
        for file, data in preset.files.items():
            _write(build / "presets" / slug / file, data)
            url = f"presets/{slug}/{quote(file)}"
            files.append({"name": file, "url": url, "size": len(data)})
        entries[slug] = {"name": name, "repo": preset.repo, "files": files}
    return list(entries.values())


def _seal(build: Path, settings: dict[str, Any]) -> None:
    """Name the build after its content, and tell the service worker what belongs to it."""
    names = sorted({"site.json", *(path.name for path in build.iterdir())} - {"sw.js"})
    _fill_in(build / "sw.js", "/** @type {string[]} */ ([])", json.dumps(names))
    identity = hashlib.sha256(json.dumps([settings, file_hashes(build)]).encode()).hexdigest()[:16]
    stamp = f'<meta name="tokweb-build" content="{identity}">'
    _fill_in(build / "index.html", "</head>", f"{stamp}</head>")
    hashes = {quote(name): found for name, found in file_hashes(build).items() if name != "sw.js"}
    if STDLIB not in settings["pyodide"]["files"]:
        del hashes[f"pyodide/{STDLIB}"]
    site = {"version": 1, "build": identity, **settings, "hashes": hashes}
    (build / "site.json").write_text(json.dumps(site, indent=1))


def _tokenizer_files(build: Path) -> dict[str, Path]:
    """The example and the presets, by their names in the notebook's file browser."""
    paths = [*build.glob("example/*.json"), *build.glob("presets/*/*")]
    return {f"bundled/{path.parent.name}/{path.name}": path for path in paths}


def _fill_in(path: Path, old: str, new: str) -> None:
    content = path.read_bytes()
    if old.encode() not in content:
        raise BuildError(f"the page's {path.name} lacks {old}")
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))


def _copy(source: Path, target: Path) -> None:
    _write(target, source.read_bytes())


def _write(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(data)
