"""The command line."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scripts.benchmark import corpus
from scripts.benchmark.feature_reports import feature_names
from scripts.benchmark.jobs import AGAINST, BROWSER_PEERS, CPYTHON_PEERS, TOKWEB
from scripts.benchmark.workspace import SCALING_ONLY, TOKENIZERS

SECTIONS = ("browser", "cpython", "offsets", "scaling", "memory", "page", "starts", "round-trip")
_ALL_FEATURES = "features"
FULL_SIZE = 1_000_000

_EXAMPLES = """examples:
  scripts/bench --json bench.json
  scripts/bench --section browser --tokenizer gpt2 --text english --peer tokweb --repeat 1
  scripts/bench --section starts --against ../released
  scripts/bench --section features --repeat 1
  scripts/bench --profile --tokenizer llama3 --text cjk
"""


@dataclass(frozen=True, slots=True)
class Options:
    sections: Sequence[str]
    features: Sequence[str]
    """The sections that are files under features/. They run only when named."""
    tokenizers: Sequence[str]
    texts: Sequence[str]
    peers: Sequence[str]
    repeat: int | None
    size: int
    runtime: str | None
    profile: bool
    json: Path | None
    against: Path | None

    @property
    def checkouts(self) -> list[str]:
        """The peers that have a page."""
        return [peer for peer in (TOKWEB, AGAINST) if peer in self.peers]


def parse(arguments: Sequence[str] | None = None) -> Options:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description="Time tokweb and its peers in turn, and print Markdown tables. "
        "The exit status is 1 if tokweb fails or gives wrong ids, whatever its speed.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    filters = {
        "section": (*SECTIONS, *feature_names(), _ALL_FEATURES),
        "tokenizer": (*TOKENIZERS, *SCALING_ONLY),
        "text": tuple(corpus.SOURCES),
        "peer": tuple(p for p in dict.fromkeys(BROWSER_PEERS + CPYTHON_PEERS) if p != AGAINST),
    }
    for name, choices in filters.items():
        parser.add_argument(
            f"--{name}",
            dest=f"{name}s",
            nargs="+",
            action="extend",
            choices=choices,
            metavar="NAME",
            help=f"only these of: {', '.join(choices)}",
        )
    parser.add_argument(
        "--repeat",
        type=_positive,
        metavar="N",
        help="runs of each cell (default: one, then up to five as the section's time allows)",
    )
    parser.add_argument(
        "--size",
        type=_positive,
        default=FULL_SIZE,
        metavar="BYTES",
        help="the most of each text to use (default: %(default)s)",
    )
    parser.add_argument(
        "--runtime",
        choices=("cpython", "pyodide"),
        help="where offsets and scaling (default: cpython) or --profile (default: pyodide) run",
    )
    parser.add_argument(
        "--profile", action="store_true", help="print a cProfile of each step of one cell instead"
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write every sample here")
    parser.add_argument(
        "--against", type=Path, metavar="DIR", help="also time the tokweb of another checkout"
    )

    given = vars(parser.parse_args(arguments))
    named = given["sections"] or SECTIONS
    for name, choices in filters.items():
        given[f"{name}s"] = [each for each in choices if each in (given[f"{name}s"] or choices)]
    given["sections"] = [each for each in SECTIONS if each in named]
    given["features"] = [each for each in feature_names() if {each, _ALL_FEATURES} & set(named)]
    given["peers"] += [AGAINST] if given["against"] else []
    options = Options(**given)
    if options.against and not (options.against / "site" / "index.html").is_file():
        parser.error(f"--against: {options.against} is not a checkout of tokweb")
    if options.profile and (len(options.tokenizers), len(options.texts)) != (1, 1):
        parser.error("--profile needs one --tokenizer and one --text")
    if options.json and not options.json.parent.is_dir():
        parser.error(f"--json: there is no folder {options.json.parent}")
    return options


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
