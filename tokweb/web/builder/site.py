"""Lays out the static site: the page, Pyodide, the wheels, presets and site.json."""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tokweb.web.builder import downloads, wheel
from tokweb.web.builder.presets import Preset
from tokweb.web.builder.publish import file_hashes, publish
from tokweb.web.builder.tools import BuildError

HUB = "https://huggingface.co"
# The Hub redirects downloads to hosts under these names, and changes them now and then.
_HUB_DOWNLOAD_HOSTS = ("https://*.huggingface.co", "https://*.hf.co")
# micropip wants a version in the file name, but does not compare it with the one inside.
LATEST_WHEEL = "wheels/latest/tokweb-0-py3-none-any.whl"


def build_site(
    folder: Path,
    *,
    presets: Sequence[Preset] = (),
    pyodide: Path | None = None,
    hub: str | None = HUB,
) -> None:
    """Build the site in `folder`, which changes only if the whole build succeeds."""
    if folder.exists() and not folder.is_dir():
        raise BuildError(f"{folder} is a file: name a folder for the site")
    runtime = downloads.pyodide_runtime(pyodide)
    with tempfile.TemporaryDirectory(prefix="tokweb-build-") as scratch:
        build = Path(scratch)
        _add_page(build, hub)
        _add_public_wheels(build)
        settings = {
            **_add_python(build, runtime),
            "presets": _add_presets(build, presets),
            "hub": hub,
            "notebook": None,
        }
        identity = json.dumps([settings, file_hashes(build)]).encode()
        settings = {"version": 1, "build": hashlib.sha256(identity).hexdigest()[:16], **settings}
        (build / "site.json").write_text(json.dumps(settings, indent=1))
        publish(build, folder)


def _add_page(build: Path, hub: str | None) -> None:
    files = wheel.page_files()
    hosts = [hub, *_HUB_DOWNLOAD_HOSTS] if hub == HUB else [hub] if hub else []
    own_origin = b"connect-src 'self'"
    if own_origin not in files["index.html"]:
        raise BuildError("index.html has no Content-Security-Policy with connect-src 'self'")
    allowed = b" ".join([own_origin, *(host.encode() for host in hosts)])
    files["index.html"] = files["index.html"].replace(own_origin, allowed)
    # Without this, GitHub Pages drops files whose names start with an underscore.
    files[".nojekyll"] = b""
    for name, data in files.items():
        (build / name).parent.mkdir(parents=True, exist_ok=True)
        (build / name).write_bytes(data)


def _add_public_wheels(build: Path) -> None:
    versioned = build / "wheels" / wheel.wheel_name()
    wheel.write_wheel(versioned, wheel.complete_files())
    _copy(versioned, build / LATEST_WHEEL)


def _add_python(build: Path, runtime: Path) -> dict[str, Any]:
    for name in downloads.PYODIDE_FILES:
        _copy(runtime / name, build / "pyodide" / name)
    micropip = downloads.micropip_wheel()
    _copy(micropip, build / "wheels/page" / micropip.name)
    wheel.write_wheel(build / "wheels/page" / wheel.wheel_name(), wheel.lean_files())
    sizes = {name: (runtime / name).stat().st_size for name in downloads.PYODIDE_FILES}
    return {
        "pyodide": {"path": "pyodide/", "stdlib": "pyodide/python_stdlib.zip", "files": sizes},
        "micropip": f"wheels/page/{micropip.name}",
        "wheel": f"wheels/page/{wheel.wheel_name()}",
    }


def _add_presets(build: Path, presets: Sequence[Preset]) -> list[dict[str, Any]]:
    entries: dict[str, dict[str, Any]] = {}
    for preset in presets:
        slug = stem = re.sub(r"[^a-z0-9]+", "-", preset.name.lower()).strip("-") or "preset"
        name, number = preset.name, 1
        while slug in entries:
            number += 1
            slug, name = f"{stem}-{number}", preset.repo or f"{preset.name} ({number})"
        files = []
        for file, source in preset.files.items():
            _copy(source, build / "presets" / slug / file)
            url = f"presets/{slug}/{quote(file)}"
            files.append({"name": file, "url": url, "size": source.stat().st_size})
        entries[slug] = {"name": name, "repo": preset.repo, "files": files}
    return list(entries.values())


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
