"""A self-hosted JupyterLite with tokweb installed, whose packages all come from the site itself."""

import importlib.util
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from tokweb.display.page_files import PACKAGE
from tokweb.formats.sources.site_presets import SITE_VARIABLE
from tokweb.sitebuild import bytecode, downloads, lite_bytecode
from tokweb.sitebuild.cache import sha256
from tokweb.sitebuild.tools import SITE_EXTRA_ADVICE, BuildError, Note, run

TOUR = PACKAGE / "notebook" / "tour.ipynb"
LESSON = PACKAGE / "notebook" / "build-a-tokenizer.ipynb"
_AFTER_RELOAD = PACKAGE / "sitebuild" / "lite_reload.js"
ADDRESS = "lite/lab/index.html?path=tour.ipynb"
_BUILD_NEEDS = (
    "jupyterlite_core",
    "jupyterlite_pyodide_kernel",
    "jupyter_server",
    "jupyterlab_widgets",
)
# The kernel loads these, and what they depend on, through Pyodide's lock file.
_KERNEL_PACKAGES = ("micropip", "ipython", "jedi")
# These come with the kernel's extension. It installs them one by one, unless Pyodide has them.
_KERNEL_WHEELS = ("piplite", "ipykernel", "pyodide_kernel")
_WIDGETS = ("comm==0.2.3", "ipywidgets==8.1.9")
# The way from `static/pyodide/` up to the site.
_SITE_FROM_PYODIDE = "../../../"
# Only these of the environment's extensions are published.
_EXTENSIONS = ("@jupyterlite/pyodide-kernel-extension", "@jupyter-widgets/jupyterlab-manager")
# JupyterLite takes any service worker that controls its tab for its own, so the page's would
# leave it without files; and it then unregisters every worker on the origin. Seeing none, it
# simply registers its own.
_HIDE_CONTROLLER = (
    "<script>if (navigator.serviceWorker) "
    'Object.defineProperty(navigator.serviceWorker, "controller", { value: null });</script>'
)


def check_tools() -> None:
    if missing := [name for name in _BUILD_NEEDS if importlib.util.find_spec(name) is None]:
        raise BuildError(f"the notebook needs {', '.join(missing)}: {SITE_EXTRA_ADVICE}")


def build_lite(
    output: Path, runtime: Path, tokweb: Path, contents: Mapping[str, Path], note: Note
) -> None:
    """Build JupyterLite in `output`, with the notebooks and `contents` in its file browser."""
    check_tools()
    widgets = f"jupyterlab_widgets=={metadata.version('jupyterlab_widgets')}"
    with tempfile.TemporaryDirectory(prefix="tokweb-lite-") as scratch:
        source = Path(scratch)
        preinstalled = [
            *_kernel_wheels(),
            *downloads.pure_wheels([*_WIDGETS, widgets]),
            *downloads.jinja_wheels(),
            downloads.numpy_wheel(),
        ]
        _add_pyodide(source / "static" / "pyodide", runtime, tokweb, preinstalled, note)
        for name, path in {TOUR.name: TOUR, LESSON.name: LESSON, **contents}.items():
            (source / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, source / "files" / name)
        (source / "jupyter-lite.json").write_text(
            json.dumps(_page_settings([tokweb, *preinstalled]))
        )
        (source / "jupyter_lite_config.json").write_text(json.dumps(_build_settings()))
        command: list[str | Path] = [sys.executable, "-m", "jupyterlite_core", "build"]
        run("build JupyterLite", [*command, "--output-dir", output], source)
    shutil.copyfile(_AFTER_RELOAD, output / _AFTER_RELOAD.name)
    head = f'<head>{_HIDE_CONTROLLER}<script defer src="../{_AFTER_RELOAD.name}"></script>'
    for page in output.glob("*/index.html"):
        page.write_bytes(page.read_bytes().replace(b"<head>", head.encode()))


def _page_settings(preinstalled: Iterable[Path]) -> dict[str, Any]:
    # The kernel fetches a package when a cell imports it, but not when tokweb does. So all that
    # tokweb may need is loaded at the start.
    pyodide = {
        "packages": [*_KERNEL_PACKAGES, *map(_package_name, preinstalled)],
        "env": {SITE_VARIABLE: _SITE_FROM_PYODIDE},
    }
    settings = {"disablePyPIFallback": True, "loadPyodideOptions": pyodide}
    kernel = {"@jupyterlite/pyodide-kernel-extension:kernel": settings}
    return {
        "jupyter-lite-schema-version": 0,
        "jupyter-config-data": {"exposeAppInBrowser": True, "litePluginSettings": kernel},
    }


def _build_settings() -> dict[str, Any]:
    return {
        "LiteBuildConfig": {
            "no_sourcemaps": True,
            "ignore_sys_prefix": True,
            "federated_extensions": [str(_extension_folder(name)) for name in _EXTENSIONS],
        }
    }


def _extension_folder(name: str) -> Path:
    for package in ("jupyterlite_pyodide_kernel", "jupyterlab_widgets"):
        for file in metadata.files(package) or ():
            if file.as_posix().endswith(f"labextensions/{name}/package.json"):
                return Path(str(file.locate())).resolve().parent
    raise BuildError(f"the JupyterLab extension {name} is missing: {SITE_EXTRA_ADVICE}")


def _kernel_wheels() -> list[Path]:
    folder = _extension_folder(_EXTENSIONS[0]) / "static" / "pypi"
    return [path for name in _KERNEL_WHEELS for path in folder.glob(f"{name}-*.whl")]


def _add_pyodide(
    folder: Path, runtime: Path, tokweb: Path, preinstalled: Iterable[Path], note: Note
) -> None:
    """npm's Pyodide has no packages. The index's wheels stand in, so the lock is rewritten."""
    folder.mkdir(parents=True)
    for name in downloads.PYODIDE_FILES:
        shutil.copyfile(runtime / name, folder / name)
    lock = json.loads((runtime / "pyodide-lock.json").read_bytes())
    packages: dict[str, Any] = {}
    pending = list(_KERNEL_PACKAGES)
    while pending:
        if (name := _canonical(pending.pop())) not in packages:
            packages[name] = lock["packages"][name]
            pending += packages[name]["depends"]
    pins = [f"{name}=={package['version']}" for name, package in packages.items()]
    _add_wheels(folder, runtime, tokweb, [*downloads.pure_wheels(pins), *preinstalled], note)
    for wheel in sorted(folder.glob("*.whl")):
        name = _package_name(wheel)
        packages.setdefault(name, _new_entry(name)).update(
            version=wheel.name.split("-")[1],
            file_name=wheel.name,
            sha256=sha256(wheel),
            unvendored_tests=False,
        )
    (folder / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": packages}))


def _add_wheels(folder: Path, runtime: Path, tokweb: Path, others: list[Path], note: Note) -> None:
    """With bytecode, and a standard library that has it too, if Node.js can make it."""
    try:
        python = bytecode.compiled_python(runtime, downloads.micropip_wheel())
        files = lite_bytecode.compiled_kernel(python, others)
        lite_bytecode.compile_tokweb(python, tokweb, folder / tokweb.name)
    except BuildError as error:
        note(f"The notebook will start more slowly, with no bytecode: {error}")
        files = [tokweb, *others]
    for path in files:
        shutil.copyfile(path, folder / path.name)


def _new_entry(name: str) -> dict[str, Any]:
    return {
        "name": name,
        "imports": [name.replace("-", "_")],
        "depends": [],
        "install_dir": "site",
        "package_type": "package",
    }


def _package_name(wheel: Path) -> str:
    return _canonical(wheel.name.partition("-")[0])


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
