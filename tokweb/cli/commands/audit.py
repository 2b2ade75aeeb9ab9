"""Count the tokens of a data set, and find its broken rows.

Reads JSON Lines, JSON, CSV, TSV, Parquet, Arrow and plain text, compressed or not. With the same
options, the figures are those of the file that prepare writes.
"""

import argparse
from contextlib import closing

from tokweb.cli import data_sets, options, terminal
from tokweb.data.audit.lengths import BATCH_SIZE
from tokweb.data.audit.printing import report_text, side_by_side_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    data_sets.add_arguments(parser)
    add = parser.add_argument
    add(
        "--batch-size",
        type=data_sets.positive,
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
    add("--strict", action="store_true", help="exit with 1 on an error or a warning, or on no rows")


def run(args: argparse.Namespace) -> int:
    """Audit the files as one data set, and print the report."""
    with closing(data_sets.Files(args)) as files:
        paths = [args.tokenizer, *args.compare]
        audit = data_sets.start_run(
            args, {path: options.load_tokenizer(args, path) for path in paths}
        )
        audit.over(files.parts(audit.job), lambda *_: files.show_progress(audit))
    reports = audit.finish()
    first = reports[args.tokenizer]
    if args.json:
        terminal.print_json(
            (reports if args.compare else first).to_dict(batch_size=args.batch_size)
        )
    elif args.compare:
        terminal.print_text(side_by_side_text(reports, args.batch_size))
    else:
        terminal.print_text(report_text(first, args.batch_size))
    return int(args.strict and any(each.findings or not each.rows for each in reports.values()))
