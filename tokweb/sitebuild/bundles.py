"""The page's scripts, bundled by esbuild with the libraries that npm fetches by name.

An entry point is a script that index.html names, a `*worker.js`, or a module of libraries/, which
says what the page uses of a library. Each keeps its path, and takes in every other module that it
imports. So a site without npm runs the same modules, only one by one.
"""

import json
import re
import shutil
from pathlib import Path

from tokweb.display.page_files import page_folder
from tokweb.sitebuild.cache import cached_by_content
from tokweb.sitebuild.tools import BuildError, Note, run, run_npm

_BUNDLER = Path(__file__).with_name("bundler.mjs")
_WHAT_EACH_LIBRARY_DOES = {"codemirror.js": "show the editor", "parquet.js": "read Parquet files"}
_SCRIPT_IN_HTML = re.compile(r'(?:src|href)="([^"]+\.js)"')


def bundle_scripts(build: Path, note: Note) -> None:
    """Replace the modules in `build` by bundles, or else do without the libraries."""
    sources = [Path(__file__), _BUNDLER, build / "index.html", *sorted(build.rglob("*.js"))]
    packages = page_folder() / "libraries/package.json"
    (build / "libraries/package.json").unlink()
    try:
        made = cached_by_content(
            "bundles", [packages, *sources], lambda folder: _bundle(build, packages, folder)
        )
    except BuildError as error:
        lacks = "will have a plain text box, will not read Parquet files and will start later"
        note(f"The page {lacks}: {error}")
        _do_without_libraries(build)
        return
    for name in json.loads((made / "inputs.json").read_bytes()):
        (build / name).unlink()
    shutil.copytree(made / "site", build, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for folder in sorted(filter(Path.is_dir, build.rglob("*")), reverse=True):
        if not any(folder.iterdir()):
            folder.rmdir()


def _do_without_libraries(build: Path) -> None:
    """In a library's place goes a module that says on import why it is missing."""
    shutil.copyfile(build / "widgets/text-area.js", build / "widgets/text-box.js")
    for name, job in _WHAT_EACH_LIBRARY_DOES.items():
        message = f"This site cannot {job}, because it was built without npm's packages."
        (build / "libraries" / name).write_text(f"throw new Error({json.dumps(message)});\n")


def _bundle(build: Path, packages: Path, folder: Path) -> None:
    """Write the bundles in `folder`/site, and the names of the modules that they hold beside it."""
    project = cached_by_content("npm", [packages], lambda target: _install(packages, target))

    def matching(pattern: str) -> list[str]:
        return sorted(path.relative_to(build).as_posix() for path in build.glob(pattern))

    job = {
        "site": str(build.resolve()),
        "project": str(project),
        "page": _SCRIPT_IN_HTML.findall((build / "index.html").read_text("utf-8")),
        "others": matching("**/*worker.js") + matching("libraries/*.js"),
    }
    run("bundle the page's scripts", [_program("node"), _BUNDLER, json.dumps(job)], folder)
    (folder / "site/libraries/LICENSES.txt").write_bytes(_licences(project / "node_modules"))


def _install(packages: Path, project: Path) -> None:
    shutil.copyfile(packages, project / packages.name)
    install = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"]
    run_npm("download libraries with npm", _program("npm"), install, project)


def _program(name: str) -> str:
    if (path := shutil.which(name)) is None:
        raise BuildError(f"{name} is not on PATH")
    return path


def _licences(packages: Path) -> bytes:
    """Their licences ask that the notice go wherever the code does."""
    paths = sorted([*packages.glob("*/LICENSE*"), *packages.glob("@*/*/LICENSE*")])
    return b"\n\n".join(
        f"==== {path.parent.relative_to(packages).as_posix()}\n\n".encode() + path.read_bytes()
        for path in paths
        if "esbuild" not in path.parent.relative_to(packages).as_posix()
    )
