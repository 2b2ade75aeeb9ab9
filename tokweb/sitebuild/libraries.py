"""The page's JavaScript libraries, fetched by name from npm and bundled when a site is built.

site/libraries/ has a package.json that pins them, and for each a module that says what the page
uses of it. In a built site, that module's bundle takes its place.
"""

import json
import shutil
from pathlib import Path

from tokweb.display.page_files import page_folder
from tokweb.sitebuild.cache import cached_by_content
from tokweb.sitebuild.tools import BuildError, Note, run_npm

_WHAT_EACH_DOES = {"codemirror.js": "show the editor", "parquet.js": "read Parquet files"}


def add_libraries(build: Path, note: Note) -> None:
    """Write the bundles in `build`, or else modules that say on import why they are missing."""
    target = build / "libraries"
    shutil.rmtree(target, ignore_errors=True)
    sources = [page_folder() / "libraries" / name for name in ("package.json", *_WHAT_EACH_DOES)]
    try:
        bundles = cached_by_content(
            "libraries", [Path(__file__), *sources], lambda folder: _bundle(sources, folder)
        )
    except BuildError as error:
        note(f"The page will have a plain text box, and will not read Parquet files: {error}")
        shutil.copyfile(page_folder() / "widgets/text-area.js", build / "widgets/text-box.js")
        target.mkdir()
        for name, job in _WHAT_EACH_DOES.items():
            message = f"This site cannot {job}, because it was built without npm's packages."
            (target / name).write_text(f"throw new Error({json.dumps(message)});\n")
    else:
        shutil.copytree(bundles, target, copy_function=shutil.copyfile)


def _bundle(sources: list[Path], folder: Path) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise BuildError("npm is not on PATH")
    project = folder / "project"
    project.mkdir()
    for source in sources:
        shutil.copyfile(source, project / source.name)
    quietly = ["--no-audit", "--no-fund", "--no-package-lock"]
    run_npm("download libraries with npm", npm, ["install", "--ignore-scripts", *quietly], project)
    esbuild = ["exec", "--no", "--", "esbuild", "--bundle", "--format=esm", "--minify"]
    run_npm("bundle libraries", npm, [*esbuild, "--outdir=..", *_WHAT_EACH_DOES], project)
    (folder / "LICENSES.txt").write_bytes(_licences(project / "node_modules"))
    shutil.rmtree(project)


def _licences(packages: Path) -> bytes:
    """Their licences ask that the notice go wherever the code does."""
    paths = sorted([*packages.glob("*/LICENSE*"), *packages.glob("@*/*/LICENSE*")])
    return b"\n\n".join(
        f"==== {path.parent.relative_to(packages).as_posix()}\n\n".encode() + path.read_bytes()
        for path in paths
        if "esbuild" not in path.parent.relative_to(packages).as_posix()
    )
