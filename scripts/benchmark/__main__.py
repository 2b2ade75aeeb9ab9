"""Runs the benchmark and prints its report."""

import shlex
import sys
import tempfile
from pathlib import Path
from time import monotonic

from scripts.benchmark import corpus, machine
from scripts.benchmark.errors import SetupError, TrialError
from scripts.benchmark.feature_reports import feature_report
from scripts.benchmark.jobs import TOKWEB
from scripts.benchmark.markdown import title
from scripts.benchmark.options import parse
from scripts.benchmark.report import Report
from scripts.benchmark.samples import Samples
from scripts.benchmark.sections import Run
from tokweb.sitebuild.tools import BuildError

_INTERRUPTED = 130


def main() -> int:
    options = parse()
    try:
        with tempfile.TemporaryDirectory(prefix="tokweb-bench-") as workspace:
            run = Run(options, Path(workspace))
            if not options.profile:
                return _measure(run)
            print(run.profile())
            return 0
    except (SetupError, TrialError, BuildError) as error:
        print(f"scripts/bench: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _measure(run: Run) -> int:
    samples = Samples(run.samples())
    if not samples and not run.options.features:
        raise SetupError("the filters leave nothing to measure")
    features, a_feature_failed = {}, False
    for name in run.options.features:
        print(f"{name}…", file=sys.stderr, flush=True)
        try:
            features[name] = feature_report(name, run.options.repeat)
        except TrialError as error:
            features[name], a_feature_failed = f"Failed: {error}.", True
    report = Report(_conditions(run, samples), samples, features)
    print(report.markdown())
    if run.options.json:
        run.options.json.write_text(report.json())
    print(f"Finished in {monotonic() - run.start:.0f} s.", file=sys.stderr)
    own = samples.where(peer=TOKWEB)
    return int(own.wrong or own.failed or a_feature_failed)


def _conditions(run: Run, samples: Samples) -> dict[str, str]:
    options = run.options
    # Where the JSON went has no bearing on the figures, and the report may be published.
    arguments = [a for a in sys.argv[1:] if not a.startswith("--json") and Path(a) != options.json]
    conditions = {
        "Command": f"`{shlex.join(['scripts/bench', *arguments])}`",
        **machine.describe(run.browser_version),
    }
    if used := [name for name in corpus.SOURCES if samples.where(text=name)]:
        sizes = {name: len(corpus.text(name, options.size).encode()) for name in used}
        conditions["Texts"] = ", ".join(f"{title(n)} {s / 1000:,.0f} kB" for n, s in sizes.items())
    if {"offsets", "scaling"} & set(options.sections):
        conditions["Offsets and scaling"] = "Pyodide" if options.runtime == "pyodide" else "CPython"
    return conditions


if __name__ == "__main__":
    sys.exit(main())
