"""Test a port of a tokenizer, and shrink and explain what fails.

The command reads a line such as {"text": "Hi"} and prints a line such as [17250], again and again.
The exit status is 1 if anything fails.
"""

import argparse
import math
import sys
from pathlib import Path

from tokweb.cli import options, terminal
from tokweb.conformance.ports.command import TIMEOUT
from tokweb.conformance.vectors import vectors
from tokweb.conformance.verify import verify_answers, verify_command
from tokweb.errors import SettingError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    options.add_tokenizer(parser)
    port = parser.add_mutually_exclusive_group(required=True)
    port.add_argument("--command", help="a shell command that runs the port")
    port.add_argument("--answers", metavar="FILE", help="its ids for the cases of `tokweb vectors`")
    parser.add_argument("--all", action="store_true", help="add every token and every code point")
    parser.add_argument(
        "--decode", action="store_true", help='the command answers {"ids": [...]} with a string'
    )
    parser.add_argument(
        "--framed", action="store_true", help='it follows "pair" and "add_special_tokens"'
    )
    parser.add_argument(
        "--timeout", type=float, metavar="SECONDS", help=f"for one answer; default: {TIMEOUT:g}"
    )


def run(args: argparse.Namespace) -> int:
    """Print what was found, and return 1 unless the port passed."""
    if args.timeout is not None and not 0 < args.timeout < math.inf:
        raise SettingError("--timeout must be a number of seconds above 0")
    if args.command is None and (args.decode or args.framed or args.timeout):
        raise SettingError(
            "--decode, --framed and --timeout go with --command; "
            "a file's decoding is checked if its answers have `decoded`"
        )
    tok = options.load_tokenizer(args)
    if args.command is None:
        data = sys.stdin.buffer.read() if args.answers == "-" else Path(args.answers).read_bytes()
        result = verify_answers(tok, data, args.answers, vectors=vectors(tok, all=args.all))
    else:
        result = verify_command(
            tok,
            args.command,
            decodes=args.decode,
            frames=args.framed,
            timeout=args.timeout,
            vectors=vectors(tok, all=args.all),
        )
    terminal.print_result(result, as_json=args.json)
    return 0 if result.ok else 1
