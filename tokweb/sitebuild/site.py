"""Lays out the static site: the page, Pyodide, the wheels, presets and site.json."""

import gzip
import hashlib
import json
import re
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tokweb.sitebuild import downloads, git_ignore, lite, wheel
from tokweb.sitebuild.bundles import bundle_scripts
from tokweb.sitebuild.cache import drop_unused, sha256
from tokweb.sitebuild.presets import Preset
from tokweb.sitebuild.publish import file_hashes, is_users_file, publish
from tokweb.sitebuild.python import STDLIB, add_python
from tokweb.sitebuild.tools import BuildError, Note, writing_to

HUB = "https://huggingface.co"
# The Hub redirects downloads to hosts under these names, and changes them now and then.
_HUB_DOWNLOAD_HOSTS = ("https://*.huggingface.co", "https://*.hf.co")
# micropip wants a version in the file name, but does not compare it with the one inside.
LATEST_WHEEL = "wheels/latest/tokweb-0-py3-none-any.whl"
# Cloudflare Pages refuses a larger one.
LARGEST_FILE = 25 * 2**20
_SCRATCH = "tokweb-build-"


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
    with _scratch_folder() as scratch:
        build = scratch / "site"
        _add_page(build, hub)
        bundle_scripts(build, note)
        settings = {
            **add_python(build, runtime, scratch, note),
            "presets": _add_presets(build, presets),
            "hub": hub,
            "notebook": lite.ADDRESS if notebook else None,
        }
        _seal(build, settings)
        # What follows is not the page's, so it is neither hashed nor stored for offline use.
        public_wheel = build / "wheels" / wheel.wheel_name()
        wheel.write_wheel(public_wheel, wheel.complete_files())
        _write(build / LATEST_WHEEL, public_wheel.read_bytes())
        if notebook:
            contents = _notebook_files(build, presets, scratch, note)
            lite.build_lite(build / "lite", runtime, public_wheel, contents, note)
        # Without this, GitHub Pages drops files whose names start with an underscore.
        (build / ".nojekyll").touch()
        _publish_for_git(build, folder, note)


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    parent = Path(tempfile.gettempdir())
    # A build that was killed outright could not remove its own.
    drop_unused(parent.glob(f"{_SCRATCH}*"), seconds=60 * 60)
    with (
        writing_to(f"the temporary folder {parent}", "set TMPDIR to another folder"),
        tempfile.TemporaryDirectory(prefix=_SCRATCH) as scratch,
    ):
        yield Path(scratch)


def _publish_for_git(build: Path, folder: Path, note: Note) -> None:
    """Publish with a .gitignore of the site's own, unless the user has one there."""
    rules = git_ignore.rules(build)
    with writing_to(str(folder), "choose another folder"):
        if not is_users_file(folder, git_ignore.NAME):
            (build / git_ignore.NAME).write_text(rules)
        names = publish(build, folder)
    git_ignore.warn_of_ignored(folder, names, rules, note)


def _add_page(build: Path, hub: str | None) -> None:
    for name, data in wheel.page_files().items():
        _write(build / name, data)
    hosts = [hub, *_HUB_DOWNLOAD_HOSTS] if hub == HUB else [hub] if hub else []
    _fill_in(build / "index.html", "connect-src 'self'", " ".join(["connect-src 'self'", *hosts]))


def _add_presets(build: Path, presets: Sequence[Preset]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "repo": preset.repo,
            "files": [
                {"name": file, **_add_file(build, f"presets/{slug}/{file}", data)}
                for file, data in preset.files.items()
            ],
        }
        for slug, (name, preset) in _by_slug(presets).items()
    ]


def _by_slug(presets: Sequence[Preset]) -> dict[str, tuple[str, Preset]]:
    """Each preset under its folder's name, with a name for people that no other has."""
    named: dict[str, tuple[str, Preset]] = {}
    for preset in presets:
        slug = stem = re.sub(r"[^a-z0-9]+", "-", preset.name.lower()).strip("-") or "preset"
        name, number = preset.name, 1
        while slug in named:
            number += 1
            slug, name = f"{stem}-{number}", preset.repo or f"{preset.name} ({number})"
        named[slug] = name, preset
    return named


def _add_file(build: Path, path: str, data: bytes) -> dict[str, Any]:
    """Write a file whole, or else in parts that the page joins. Returns where to find it."""
    if len(data) <= LARGEST_FILE:
        _write(build / path, data)
        return {"url": quote(path), "size": len(data)}
    parts = []
    for number, start in enumerate(range(0, len(data), LARGEST_FILE), start=1):
        _write(build / f"{path}.part{number}", data[start : start + LARGEST_FILE])
        parts.append(quote(f"{path}.part{number}"))
    return {"parts": parts, "size": len(data)}


def _seal(build: Path, settings: dict[str, Any]) -> None:
    """Name the build after its content, and tell the service worker what belongs to it."""
    names = sorted({"site.json", *(path.name for path in build.iterdir())} - {"sw.js"})
    _fill_in(build / "sw.js", "/** @type {string[]} */ ([])", json.dumps(names))
    hashes = {quote(name): found for name, found in file_hashes(build).items()}
    identity = hashlib.sha256(json.dumps([settings, hashes]).encode()).hexdigest()[:16]
    stamp = f'<meta name="tokweb-build" content="{identity}">'
    _fill_in(build / "index.html", "</head>", f"{stamp}</head>")
    hashes["index.html"] = sha256(build / "index.html")
    del hashes["sw.js"]
    if STDLIB not in settings["pyodide"]["files"]:
        del hashes[f"pyodide/{STDLIB}"]
    site = {"version": 1, "build": identity, **settings, "hashes": hashes}
    (build / "site.json").write_text(json.dumps(site, indent=1))


def _notebook_files(
    build: Path, presets: Sequence[Preset], scratch: Path, note: Note
) -> dict[str, Path]:
    """The example and the presets, by their names in the notebook's file browser."""
    paths = {f"bundled/example/{path.name}": path for path in build.glob("example/*.json")}
    for slug, (name, preset) in _by_slug(presets).items():
        files = dict(_gzipped_if_large(file, data) for file, data in preset.files.items())
        if max(map(len, files.values())) > LARGEST_FILE:
            note(f"The notebook will lack {name}, which is over 25 MiB even when gzipped.")
            continue
        for file, data in files.items():
            _write(scratch / "bundled" / slug / file, data)
            paths[f"bundled/{slug}/{file}"] = scratch / "bundled" / slug / file
    return paths


def _gzipped_if_large(name: str, data: bytes) -> tuple[str, bytes]:
    """A notebook cannot join parts, but `tokweb.load` reads gzip."""
    if len(data) <= LARGEST_FILE:
        return name, data
    return f"{name}.gz", gzip.compress(data, 6, mtime=0)


def _fill_in(path: Path, old: str, new: str) -> None:
    content = path.read_bytes()
    if old.encode() not in content:
        raise BuildError(f"the page's {path.name} lacks {old}")
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))


def _write(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(data)
