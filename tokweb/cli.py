"""The `tokweb` command."""

import argparse
import sys
from collections.abc import Sequence

from tokweb.errors import TokwebError
from tokweb.web.commands import add_commands


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="tokweb")
    add_commands(parser.add_subparsers(required=True, metavar="COMMAND"))
    args = parser.parse_args(argv)
    try:
        return args.run(args) or 0
    except (TokwebError, OSError) as error:
        print(f"tokweb: {error}", file=sys.stderr)
        return 1
