"""The site's own Pyodide, run under Node.js while the site is built.

Bytecode suits one Python version only, and a snapshot one build of it, so nothing else will do.
"""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from tokweb.sitebuild.tools import BuildError, run

RUNNER = Path(__file__).with_name("node_runner.mjs")


@dataclass(frozen=True, slots=True)
class NodePython:
    """Pyodide's folder, the standard library to give it, and a snapshot to start it from."""

    runtime: Path
    stdlib: Path
    start: Path | None = None

    def run(
        self,
        code: str,
        folder: Path,
        *,
        files: dict[str, Path] | None = None,
        snapshot: Path | None = None,
        static_bytes: int = 0,
    ) -> None:
        """Run `code`, which sees `folder` as /job, and each of `files` at the path that is its key.

        Python's memory is then saved in the file `snapshot`, if one is named. Its first
        `static_bytes` are saved as their XOR with what they were before any code ran.
        """
        node = shutil.which("node")
        if node is None:
            raise BuildError("Node.js is not on PATH")
        job = {
            "runtime": self.runtime,
            "stdlib": self.stdlib,
            "start": self.start,
            "code": code,
            "files": files or {},
            "snapshot": snapshot,
            "staticBytes": static_bytes,
        }
        run("run Pyodide under Node.js", [node, RUNNER, json.dumps(job, default=str)], folder)
