"""The hardware and the versions that the figures belong to."""

import os
import platform
import re
import subprocess
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from scripts.benchmark.jobs import NPM_PACKAGES
from tokweb.sitebuild.downloads import PYODIDE_PYTHON, PYODIDE_VERSION


def describe(browser_version: str | None) -> dict[str, str]:
    facts = {
        "Hardware": f"{_processor()}, {_cores()} cores, {_memory() / 2**30:.0f} GiB",
        "System": f"{platform.system()} {platform.machine()}",
        "tokweb": metadata.version("tokweb"),
        "CPython": platform.python_version(),
    }
    if browser_version:
        facts["Chromium"] = browser_version
        facts["Pyodide"] = f"{PYODIDE_VERSION} (Python {PYODIDE_PYTHON})"
        facts["npm"] = ", ".join(f"`{package}`" for package in NPM_PACKAGES.values())
    return facts


def _processor() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return found[1]
    with suppress(OSError, subprocess.CalledProcessError):
        query = ["sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.check_output(query, text=True, stderr=subprocess.DEVNULL).strip()
    return platform.processor() or platform.machine()


def _cores() -> int | None:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def _memory() -> int:
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
