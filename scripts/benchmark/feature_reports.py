"""Sections that are one file each: features/NAME.py, with `report(repeat) -> str` in Markdown."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

from scripts.benchmark.errors import TrialError

_DEFAULT_REPEAT = 3


def feature_names() -> list[str]:
    """The names that `--section` takes for them."""
    return sorted(path.stem for path in Path(__file__).with_name("features").glob("[!_]*.py"))


def feature_report(name: str, repeat: int | None) -> str:
    """It runs in a process of its own, so that no feature inherits another's heap or caches."""
    command = [sys.executable, "-m", __name__, name, str(repeat or _DEFAULT_REPEAT)]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise TrialError(f"features/{name}.py ended with status {done.returncode}")
    return done.stdout.strip()


if __name__ == "__main__":
    print(import_module(f"scripts.benchmark.features.{sys.argv[1]}").report(int(sys.argv[2])))
