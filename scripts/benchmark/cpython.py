"""Runs each job in a fresh CPython process, on one thread."""

import json
import os
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from scripts.benchmark.errors import TrialError
from scripts.benchmark.jobs import AGAINST, NEWER_REFERENCE, PATIENCE_SECONDS, Job, Outcome
from tests.support import real_files

ONE_THREAD = {"RAYON_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


@dataclass(frozen=True, slots=True)
class CPython:
    workspace: Path

    def run(self, job: Job) -> Outcome:
        environment = os.environ | ONE_THREAD
        # An installed package has bytecode, so a lazy import should not be timed compiling.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        if job.peer == NEWER_REFERENCE:
            environment["PYTHONPATH"] = str(real_files.pip_target("tokenizers==1.0.0"))
        elif job.peer == AGAINST:
            environment["PYTHONPATH"] = str(self.workspace / AGAINST)
        try:
            process = subprocess.run(
                [sys.executable, "-P", Path(__file__).with_name("trial.py")],
                input=json.dumps(asdict(job)),
                cwd=self.workspace,
                env=environment,
                capture_output=True,
                text=True,
                timeout=PATIENCE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise TrialError(f"no answer in {PATIENCE_SECONDS} s") from None
        if process.returncode:
            raise TrialError(process.stderr or f"exit status {process.returncode}")
        return Outcome(**json.loads(process.stdout))
