"""This checkout and the one given with `--against`, made ready to run in the workspace."""

import compileall
import os
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.benchmark.errors import SetupError
from scripts.benchmark.jobs import AGAINST, TOKWEB
from tests.support.browser import shared_site


def add_other_checkout(workspace: Path, checkout: Path) -> None:
    """Copy it, since it may be read-only, and an installed package would have its bytecode."""
    for folder in ("tokweb", "site"):
        shutil.copytree(checkout / folder, workspace / AGAINST / folder)
    compileall.compile_dir(workspace / AGAINST / "tokweb", quiet=1)


def add_sites(workspace: Path) -> None:
    """Each checkout's site, built by that checkout, as sites/PEER."""
    sites = workspace / "sites"
    if sites.exists():
        return
    shutil.copytree(shared_site(presets=(), hub=None), sites / TOKWEB)
    if (workspace / AGAINST).exists():
        done = subprocess.run(
            [sys.executable, "-P", "-m", "tokweb", "site", sites / AGAINST, "--no-hub"],
            env=os.environ | {"PYTHONPATH": str(workspace / AGAINST)},
            stdout=subprocess.DEVNULL,
        )
        if done.returncode:
            raise SetupError("the other checkout cannot build its site")
