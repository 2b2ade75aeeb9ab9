"""Count the tokens of a data set, and find its broken rows.

Reads JSON Lines, JSON, CSV, TSV, Parquet and plain text, gzipped or not.
"""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import closing, nullcontext
from typing import Any

from tokweb.cli import options, terminal
from tokweb.cli.commands.chat import chosen_template
from tokweb.data import readers
from tokweb.data.audit import Report, SideBySide, add_up
from tokweb.data.audit.job import Job, Part
from tokweb.data.audit.lengths import BATCH_SIZE
from tokweb.data.audit.printing import report_text, side_by_side_text
from tokweb.data.errors import DataError
from tokweb.errors import SettingError
from tokweb.runtime.extras import MissingExtraError, require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    options.add_tokenizer(parser)
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a data set; - is standard input")
    add("--max-length", type=_positive, metavar="N", help="find the rows that this would cut")
    add("--field", metavar="NAME", help="the field to read, in place of the known ones")
    add("--template", metavar="TEMPLATE", help="a chat template: a file, or one of the tokenizer's")
    add("--encoding", metavar="NAME", help="the files' encoding; default: UTF-8")
    add(
        "--batch-size",
        type=_positive,
        default=BATCH_SIZE,
        metavar="N",
        help="for the padding figure; default: %(default)s",
    )
    add(
        "--compare",
        action="append",
        default=[],
        metavar="TOKENIZER",
        help="another tokenizer, shown side by side; may be repeated",
    )
    add("--strict", action="store_true", help="exit with 1 if anything is found, or no row is")
    add("--jobs", type=_positive, default=1, metavar="N", help="how many processes to use")
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster that has this scheduler")


def run(args: argparse.Namespace) -> int:
    """Audit the files as one data set, and print the report."""
    # A missing file should not come to light only after hours spent on the others.
    sizes = [0 if path == "-" else os.path.getsize(path) for path in args.files]
    paths = [args.tokenizer, *args.compare]
    tokenizers = {path: options.load_tokenizer(args, path) for path in paths}
    template = chosen_template(tokenizers[args.tokenizer], args.template)
    job = Job(tokenizers, max_length=args.max_length, field=args.field, template=template)
    try:
        with closing(_Progress(sum(sizes))) as progress:
            parts = _parts(job, args, sizes, progress)
            reports = add_up(
                job, parts, jobs=args.jobs, scheduler=args.scheduler, on_part=progress.show
            )
    except DataError as error:
        message = str(error).replace("(field=)", "(--field NAME)")
        raise DataError(message.replace("(template=)", "(--template FILE)")) from None

    several = SideBySide(dict(zip(tokenizers, reports, strict=True)))
    if args.json:
        result = several if args.compare else reports[0]
        terminal.print_json(result.to_dict(batch_size=args.batch_size))
    elif args.compare:
        terminal.print_text(side_by_side_text(several, args.batch_size))
    else:
        terminal.print_text(report_text(reports[0], args.batch_size))
    return int(args.strict and any(report.findings or not report.rows for report in reports))


def _parts(
    job: Job, args: argparse.Namespace, sizes: list[int], progress: "_Progress"
) -> Iterator[Part]:
    done = 0
    for path, size in zip(args.files, sizes, strict=True):
        if path == "-" and sys.stdin is None:
            raise SettingError("standard input is closed: name a file")
        name = "standard input" if path == "-" else path
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            source = readers.read_file(file, name, field=args.field, encoding=args.encoding)
            for part in job.parts(name, source.records):
                progress.bytes_read = done + int(size * (source.fraction() or 0))
                yield part
        done += size


class _Progress:
    """A bar on standard error, if that is a terminal."""

    def __init__(self, total: int) -> None:
        self.bytes_read = 0
        self._bar: Any = None
        if sys.stderr.isatty():
            try:
                tqdm = require("tqdm", "A progress bar").tqdm
                self._bar = tqdm(total=total or None, unit="B", unit_scale=True, leave=False)
            except MissingExtraError as error:
                terminal.warn(str(error))

    def show(self, reports: list[Report]) -> None:
        if self._bar is not None:
            self._bar.set_postfix_str(f"{reports[0].rows:,} rows", refresh=False)
            self._bar.update(self.bytes_read - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
