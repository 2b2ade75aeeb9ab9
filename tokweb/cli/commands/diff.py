"""List what differs between two tokenizers, with a text that shows it.

The exit status is 1 if anything differs.
"""

import argparse

from tokweb.analysis.diff_tokenizers import diff_tokenizers
from tokweb.cli import options, terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    parser.add_argument("first", metavar="A", help="a file or folder of any format")
    parser.add_argument("second", metavar="B", help="another")
    options.add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    """Print the differences, and return 1 if there are any."""
    diff = diff_tokenizers(*(options.load_tokenizer(args, p) for p in (args.first, args.second)))
    terminal.print_result(diff, as_json=args.json)
    return 0 if diff.same else 1
