"""What `audit` and `prepare` share: their options, the reading of their files, and progress."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any, get_args

from tokweb.checks.options import TooLong, TrainOn
from tokweb.cli import options, templates, terminal
from tokweb.data import readers
from tokweb.data.job import Job, Writes
from tokweb.data.options import Options
from tokweb.data.parts import Part
from tokweb.data.run import Run
from tokweb.errors import SettingError
from tokweb.runtime.extras import MissingExtraError, require
from tokweb.tokenizer import AnyTokenizer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare TOKENIZER, FILE and the shared options."""
    options.add_tokenizer(parser)
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a data set; - is standard input")
    add(
        "--train-on",
        choices=get_args(TrainOn),
        default="assistant",
        help="every answer (the default), the last, each in a sequence of its own, or all the text",
    )
    add("--max-length", type=positive, metavar="N", help="the most ids that a sequence may have")
    add(
        "--too-long",
        choices=get_args(TooLong),
        default="drop",
        help="what becomes of a longer row; default: drop",
    )
    add("--pack", action="store_true", help="fill sequences of the maximum length with whole rows")
    add(
        "--keep",
        action="append",
        default=[],
        metavar="FINDING",
        help="an error for which no row is rejected; may be repeated",
    )
    add("--no-eos", action="store_true", help="add no eos to texts and completions")
    templates.add_arguments(parser)
    add(
        "--prompt-as-chat",
        action=argparse.BooleanOptionalAction,
        help="whether a prompt and its completion are a chat; default: only with --template",
    )
    add("--field", metavar="NAME", help="the field to read, in place of the known ones")
    add("--encoding", metavar="NAME", help="the files' encoding; default: UTF-8")
    add("--jobs", type=positive, default=1, metavar="N", help="how many processes to use")
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster that has this scheduler")


def start_run(
    args: argparse.Namespace, tokenizers: dict[str, AnyTokenizer], writes: Writes | None = None
) -> Run:
    """The run that the options describe."""
    chosen = Options(
        field=args.field,
        template=templates.chosen_template(tokenizers[args.tokenizer], args.template),
        variables=templates.variables(args),
        prompt_as_chat=args.prompt_as_chat,
        add_eos=not args.no_eos,
        train_on=args.train_on,
        max_length=args.max_length,
        too_long=args.too_long,
        keep=args.keep,
        pack=args.pack,
    )
    job = Job(tokenizers, chosen, writes=writes, wording=terminal.IN_A_TERMINAL)
    return Run(job, jobs=args.jobs, scheduler=args.scheduler)


class Files:
    """The files as one data set, with a progress bar if standard error is a terminal."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        # A missing file should not come to light only after hours spent on the others.
        self._sizes = [0 if path == "-" else os.path.getsize(path) for path in args.files]
        self._bytes_read = 0
        self._bar: Any = None

    def parts(self, job: Job, every_column: bool = False) -> Iterator[Part]:
        """Those of each file in turn."""
        self._open_bar()
        args, done = self._args, 0
        for path, size in zip(args.files, self._sizes, strict=True):
            if path == "-" and sys.stdin is None:
                raise SettingError("standard input is closed: name a file")
            name = "standard input" if path == "-" else path
            with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
                source = readers.read_file(
                    file, name, field=args.field, encoding=args.encoding, every_column=every_column
                )
                for part in job.parts(name, source.records):
                    self._bytes_read = done + int(size * (source.fraction() or 0))
                    yield part
            done += size

    def show_progress(self, run: Run) -> None:
        """Move the bar on."""
        if self._bar is not None:
            self._bar.set_postfix_str(f"{run.totals[0].report.rows:,} rows", refresh=False)
            self._bar.update(self._bytes_read - self._bar.n)

    def close(self) -> None:
        """Take the bar off the screen."""
        if self._bar is not None:
            self._bar.close()

    def _open_bar(self) -> None:
        if sys.stderr.isatty():
            try:
                tqdm = require("tqdm", "A progress bar").tqdm
                total = sum(self._sizes) or None
                self._bar = tqdm(total=total, unit="B", unit_scale=True, leave=False)
            except MissingExtraError as error:
                terminal.warn(error)


def positive(text: str) -> int:
    """An option's value, as a whole number above 0."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
