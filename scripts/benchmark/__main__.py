"""The command line. Each file in sections/ has a `report(run)` that gives Markdown."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from scripts.benchmark import corpus
from scripts.benchmark.run import TOKENIZERS, Run, section_report
from scripts.benchmark.timing import BenchError, in_new_process
from tokweb.sitebuild.tools import BuildError

SECTIONS = sorted(path.stem for path in Path(__file__).with_name("sections").glob("[!_]*.py"))


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description="Time tokweb and its peers in turn, and print Markdown tables. "
        "The exit status is 1 if tokweb fails or gives wrong ids, whatever its speed.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    filters = {"section": SECTIONS, "tokenizer": [*TOKENIZERS], "text": [*corpus.SOURCES]}
    for name, choices in filters.items():
        add(
            f"--{name}",
            nargs="+",
            choices=choices,
            default=choices,
            metavar="NAME",
            help="one or more",
        )
    add("--repeat", type=int, default=3, metavar="N", help="runs of each cell")
    add("--size", type=int, default=10**6, metavar="BYTES", help="a text's; all inputs scale by it")
    add("--against", type=Path, metavar="DIR", help="another checkout, to time in place of peers")
    options = parser.parse_args()
    if options.repeat < 1 or options.size < 10_000:
        parser.error("--repeat must be at least 1, and --size at least 10000")
    if options.against and not (options.against / "site" / "index.html").is_file():
        parser.error(f"--against: {options.against} is not a checkout of tokweb")
    return options


def main() -> int:
    given, status = parse(), 0
    os.environ |= {"RAYON_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    # An installed package has bytecode, so a lazy import should not be timed compiling.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"CPython {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory(prefix="tokweb-bench-") as folder:
        run = Run(Path(folder), given.tokenizer, given.text, given.repeat, given.size)
        if given.against:
            run.add_other_checkout(given.against)
        for name in given.section:
            try:
                report = in_new_process(section_report, name, run)
            except (BenchError, BuildError) as error:
                report, status = f"Failed: {error}", 1
            print(f"\n## {name}\n\n{report}", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
