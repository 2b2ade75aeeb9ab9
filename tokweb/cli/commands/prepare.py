"""Write a data set as the ids and labels that a trainer takes.

Takes whatever audit takes. A row with an error is rejected. The exit status is 1 if no row is
written.
"""

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from tokweb.cli import data_sets, options, terminal
from tokweb.data.prepare.writing import Targets, write
from tokweb.errors import SettingError

_OWN_ENDINGS = (".jsonl", ".parquet", ".meta")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    data_sets.add_arguments(parser)
    add = parser.add_argument
    add("-o", "--out", required=True, metavar="OUT", help="the file to write: .parquet or .jsonl")
    add("--rejects", metavar="FILE", help="write each rejected row here, with its findings")
    add("--rows", action="store_true", help="write clean rows in TRL's shapes, in place of ids")


def run(args: argparse.Namespace) -> int:
    """Write the file, and print the findings and the totals."""
    if args.rejects == "-":
        raise SettingError(
            "--rejects takes the name of a file, since the report goes to the output"
        )
    targets = Targets(args.out, args.rejects, names_files=len(args.files) > 1)
    targets.refuse_overwriting(_inputs(args))
    with closing(data_sets.Files(args)) as files, _cleaning_up_when_terminated():
        tokenizers = {args.tokenizer: options.load_tokenizer(args)}
        work = data_sets.start_run(args, tokenizers, "rows" if args.rows else "ids")
        parts = files.parts(work.job, every_column=args.rejects is not None)
        result = write(work, parts, targets, lambda: files.show_progress(work))
    terminal.print_result(result, as_json=args.json)
    return int(not result.written)


def _inputs(args: argparse.Namespace) -> list[Any]:
    data = [sys.stdin if path == "-" else path for path in args.files]
    in_folder = (file for file in Path(args.tokenizer).glob("*") if file.suffix not in _OWN_ENDINGS)
    return [*data, args.tokenizer, *in_folder, args.template]


@contextmanager
def _cleaning_up_when_terminated() -> Iterator[None]:
    """By default, `kill` would end Python at once, and leave the unfinished files behind."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # Under nohup, a hang-up is ignored, and stays so.
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
