"""Print the text of some ids."""

import argparse
import os
import sys

from tokweb.cli import options, terminal
from tokweb.display.pasted_ids import parse_rows
from tokweb.encoding import IGNORED_LABEL
from tokweb.errors import DecodeError, SettingError
from tokweb.tokenizer import unwrapped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    options.add_tokenizer(parser)
    parser.add_argument("ids", nargs="*", metavar="ID", help="default: standard input")
    parser.add_argument("--file", metavar="FILE", help="decode the ids in this file")
    parser.add_argument("--keep-special-tokens", action="store_true", help="print them too")


def run(args: argparse.Namespace) -> None:
    """Decode each row of ids to a line, with a warning for ids that have no token."""
    tok = options.load_tokenizer(args)
    rows = [[id for id in row if id != IGNORED_LABEL] for row in _rows(args)]
    skip = not args.keep_special_tokens
    text = "\n".join(tok.decode(row, skip_special_tokens=skip) for row in rows)  # type: ignore
    token_of = unwrapped(tok).id_to_token
    unknown = sorted(id for id in set().union(*rows) if token_of(id) is None)
    if unknown:
        listed = ", ".join(map(str, unknown[:10])) + (", ..." if len(unknown) > 10 else "")
        terminal.warn(f"left out ids that have no token: {listed}")
    if args.json:
        terminal.print_json({"text": text, "unknown_ids": unknown})
    elif sys.stdout.isatty():
        terminal.print_text(text)
    else:
        terminal.print_exact(text)


def _rows(args: argparse.Namespace) -> list[list[int]]:
    if not args.ids:
        return parse_rows(terminal.read_text(args.file))
    if args.file is not None:
        raise SettingError("give ids or --file, not both")
    try:
        return parse_rows(" ".join(args.ids))
    except DecodeError:
        if os.path.isfile(args.ids[0]):
            raise DecodeError(f"{args.ids[0]} is a file: for the ids in it, use --file") from None
        raise
