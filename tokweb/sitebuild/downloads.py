"""Pyodide and pure-Python wheels, fetched once through npm and pip into the user's cache."""

import hashlib
import shutil
import sys
import tarfile
from collections.abc import Sequence
from pathlib import Path

from tokweb.sitebuild import wheel
from tokweb.sitebuild.cache import cached, sha256
from tokweb.sitebuild.tools import BuildError, run, run_npm

PYODIDE_VERSION = "314.0.8"
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
PYODIDE_PYTHON = "3.14"
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
MICROPIP = "micropip==0.11.1"
MICROPIP_SHA256 = "768de165adb8e66906039d8fec4127a57f522dfdf8e6fbff877a4616941ecfd3"
# Each with its wheel's hash. MarkupSafe has no pure wheel, so its Linux one is taken.
_JINJA = {
    "jinja2==3.1.6": "85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67",
    "markupsafe==3.0.4": "a8e9f292fcda89b324f2f5c91d13f1424a153e40fc2756f38ee23b15835ff300",
}
# The index has no earlier release for this Pyodide.
_NUMPY = "numpy==2.6.0rc1"
_NUMPY_SHA256 = "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8"
_PYODIDE_PLATFORM = "pyemscripten_2026_0_wasm32"


def pyodide_runtime(own_copy: Path | None = None) -> Path:
    """A folder that holds `PYODIDE_FILES`: the user's own, or else the pinned release."""
    folder = own_copy or cached(f"pyodide-{PYODIDE_VERSION}", _unpack_pyodide)
    if missing := [name for name in PYODIDE_FILES if not (folder / name).is_file()]:
        advice = (
            f"name the unpacked `package` folder of `npm pack pyodide@{PYODIDE_VERSION}`"
            if own_copy
            else "delete that folder to download it again"
        )
        raise BuildError(f"{folder} lacks Pyodide's {', '.join(missing)}: {advice}")
    return folder.absolute()


def micropip_wheel() -> Path:
    """The pinned micropip, which npm's Pyodide lacks."""

    def fill(folder: Path) -> None:
        _pip_download([MICROPIP], folder)
        _check_hash(next(folder.glob("*.whl")), MICROPIP_SHA256)

    return _wheels_in(cached(MICROPIP.replace("==", "-"), fill), 1)[0]


def jinja_wheels() -> list[Path]:
    """Jinja2, and MarkupSafe without its C module, for which it has a stand-in in Python."""

    def fill(folder: Path) -> None:
        _pip_download(list(_JINJA), folder, platform="manylinux2014_x86_64")
        for path, pinned in zip(_wheels_in(folder, len(_JINJA)), _JINJA.values(), strict=True):
            _check_hash(path, pinned)
            wheel.make_pure(path)

    return _wheels_in(cached("-".join(_JINJA).replace("==", "-"), fill), len(_JINJA))


def numpy_wheel() -> Path:
    """NumPy, compiled for the pinned Pyodide."""

    def fill(folder: Path) -> None:
        _pip_download([_NUMPY], folder, platform=_PYODIDE_PLATFORM)
        _check_hash(_wheels_in(folder, 1)[0], _NUMPY_SHA256)

    return _wheels_in(cached(_NUMPY.replace("==", "-"), fill), 1)[0]


def pure_wheels(requirements: Sequence[str]) -> list[Path]:
    """One wheel for each pinned requirement, as Pyodide's Python would choose it."""
    key = hashlib.sha256(" ".join(sorted(requirements)).encode()).hexdigest()[:16]
    folder = cached(f"wheels-{key}", lambda folder: _pip_download(requirements, folder))
    return _wheels_in(folder, len(requirements))


def _wheels_in(folder: Path, count: int) -> list[Path]:
    wheels = sorted(folder.glob("*.whl"))
    if len(wheels) != count:
        raise BuildError(f"{folder} is incomplete: delete that folder to download it again")
    return wheels


def _pip_download(requirements: Sequence[str], folder: Path, platform: str = "any") -> None:
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", "."]
    target = ["--only-binary=:all:", "--platform", platform, "--python-version", PYODIDE_PYTHON]
    run("download wheels with pip", [*command, *target, *requirements], folder)


def _unpack_pyodide(folder: Path) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise BuildError(
            "npm, which downloads Pyodide, is not on PATH: install Node.js, or get Pyodide "
            f"{PYODIDE_VERSION} another way and run `tokweb site DIR --pyodide FOLDER`"
        )
    package = f"pyodide@{PYODIDE_VERSION}"
    run_npm(f"download {package} with npm", npm, ["pack", package], folder)
    archive = folder / f"pyodide-{PYODIDE_VERSION}.tgz"
    _check_hash(archive, PYODIDE_SHA256)
    with tarfile.open(archive) as tar:
        for member in tar:
            name = member.name.removeprefix("package/")
            if name in PYODIDE_FILES and (content := tar.extractfile(member)):
                (folder / name).write_bytes(content.read())
    archive.unlink()


def _check_hash(path: Path, expected: str) -> None:
    if (found := sha256(path)) != expected:
        raise BuildError(
            f"the downloaded {path.name} has SHA-256 {found}, not the pinned {expected}: "
            "check the registry or proxy it came through"
        )
