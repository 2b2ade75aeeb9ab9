"""The `tokweb` command: pick the command, run it, and turn any error into one line."""

import argparse
import re
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from tokweb.cli import commands, site, terminal
from tokweb.errors import SettingError, TokwebError

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that `argv` names, and return its exit status."""
    terminal.replace_closed_streams()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: terminal.warn(message)
            args = _parse(sys.argv[1:] if argv is None else argv)
            status: int = args.run(args) or 0
        terminal.write(b"")
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (TokwebError, OSError, MemoryError) as error:
        terminal.report(error)
        return 1
    return status


class _Parser(argparse.ArgumentParser):
    """Raises its errors, and notes in `args.operands` the operand that may be left out."""

    def error(self, message: str) -> NoReturn:
        raise SettingError(f"{message} (see `{self.prog} --help`)")

    def add_argument(self, *names: Any, **details: Any) -> argparse.Action:
        action = super().add_argument(*names, **details)
        if not action.option_strings and action.nargs in ("?", "*", "+"):
            self.set_defaults(operands=action)
        return action


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="tokweb", description="Exact tokenizers in pure Python.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_commands(subparsers, asked=argv[0] if argv else "")
    site.add_commands(subparsers)
    args, rest = parser.parse_known_args(argv)
    if rest and not _take_as_operands(args, rest):
        hint = "; put the text in quotes" if "text" in args and rest[0][:1] != "-" else ""
        parser.error(f"unrecognized arguments: {' '.join(rest)}{hint}")
    return args


def _take_as_operands(args: argparse.Namespace, rest: list[str]) -> bool:
    """Older argparse leaves optional operands unread once a flag has come before them."""
    end = rest.index("--") if "--" in rest else len(rest)
    if "operands" not in args or any(re.fullmatch(r"--?[A-Za-z]\S*", word) for word in rest[:end]):
        return False
    action = args.operands
    values = list(map(action.type or str, rest[:end] + rest[end + 1 :]))
    earlier = getattr(args, action.dest)
    if action.nargs != "?":
        setattr(args, action.dest, [*earlier, *values])
    elif earlier == action.default and len(values) == 1:
        setattr(args, action.dest, values[0])
    else:
        return False
    return True
