"""Packs the running tokweb into wheels, so that a build needs neither checkout nor backend."""

import base64
import hashlib
import zipfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from tokweb.display.page_files import PACKAGE, STATIC, page_folder
from tokweb.sitebuild.tools import BuildError

_UNUSED_BY_THE_PAGE = (
    "tokweb/__main__.py",
    "tokweb/cli/",
    "tokweb/notebook/",
    "tokweb/sitebuild/",
    STATIC,
)
_WHEEL = b"Wheel-Version: 1.0\nGenerator: tokweb\nRoot-Is-Purelib: true\nTag: py3-none-any\n"

Files = dict[str, bytes]


def page_files() -> Files:
    return _read_tree(page_folder())


def wheel_name() -> str:
    return f"tokweb-{_distribution().version}-py3-none-any.whl"


def complete_files() -> Files:
    """All that an ordinary install has."""
    files = _package_files() | {STATIC + name: data for name, data in page_files().items()}
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if (text := _distribution().read_text(name)) is not None:
            files[_dist_info() + name] = text.encode()
    return files | {_dist_info() + "WHEEL": _WHEEL}


def lean_files() -> Files:
    """What the page's worker can import. Each further file or requirement slows every start."""
    files = _package_files()
    header = f"Metadata-Version: 2.1\nName: tokweb\nVersion: {_distribution().version}\n"
    return {
        **{name: files[name] for name in files if not name.startswith(_UNUSED_BY_THE_PAGE)},
        _dist_info() + "METADATA": header.encode(),
        _dist_info() + "WHEEL": _WHEEL,
    }


def read_zip(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    """Entries carry no real date, so equal files give an equal archive, and an equal build."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o40755 if name.endswith("/") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def write_wheel(path: Path, files: Mapping[str, bytes]) -> None:
    """Write `files`, which include a .dist-info folder, with a fresh RECORD."""
    (marker,) = (name for name in files if name.endswith(".dist-info/WHEEL"))
    record = marker.removesuffix("WHEEL") + "RECORD"
    content = {name: data for name, data in files.items() if name != record}
    rows = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in content.items()]
    write_zip(path, content | {record: "".join([*rows, f"{record},,\n"]).encode()})


def make_pure(path: Path) -> None:
    """Replace a wheel by one for any platform, which lacks the compiled modules."""
    files = {
        name: _WHEEL if name.endswith(".dist-info/WHEEL") else data
        for name, data in read_zip(path).items()
        if not name.endswith((".so", ".c", "/"))
    }
    path.unlink()
    name, version, *_ = path.name.split("-")
    write_wheel(path.with_name(f"{name}-{version}-py3-none-any.whl"), files)


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def _distribution() -> metadata.Distribution:
    try:
        return metadata.distribution("tokweb")
    except metadata.PackageNotFoundError:
        raise BuildError("tokweb is imported but not installed: pip install it first") from None


def _dist_info() -> str:
    return f"tokweb-{_distribution().version}.dist-info/"


def _package_files() -> Files:
    return {f"tokweb/{name}": data for name, data in _read_tree(PACKAGE).items()}


def _read_tree(folder: Path) -> Files:
    files: Files = {}
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in ("__pycache__", "node_modules"):
            continue
        if path.is_dir():
            files |= {f"{path.name}/{name}": data for name, data in _read_tree(path).items()}
        elif path.is_file():
            files[path.name] = path.read_bytes()
    return files
