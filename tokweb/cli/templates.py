"""The options `--template` and `--var`."""

import argparse
import json
import os
from typing import Any

from tokweb.cli import terminal
from tokweb.errors import SettingError
from tokweb.tokenizer import AnyTokenizer, unwrapped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare both."""
    parser.add_argument(
        "--template", help="a Jinja file, or the name of one of the tokenizer's own templates"
    )
    parser.add_argument(
        "--var",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a variable for the template, such as enable_thinking=false; may be repeated",
    )


def variables(args: argparse.Namespace) -> dict[str, Any]:
    """What every `--var` sets."""
    return dict(map(_variable, args.var))


def chosen_template(tok: AnyTokenizer, given: str | None) -> str | None:
    """What `--template` stands for: the name of one of the tokenizer's, or a file's text."""
    names = unwrapped(tok).spec.chat_templates
    if given is None or given in names:
        return given
    if not os.path.exists(given):
        raise SettingError(
            f"--template: {given} is neither a file nor one of the tokenizer's templates "
            f"({', '.join(names) or 'it has none'})"
        )
    if given.lower().endswith(".json"):
        raise SettingError(f"--template takes a Jinja file: put {given} beside the tokenizer")
    return terminal.read_text(given)


def _variable(given: str) -> tuple[str, Any]:
    """VALUE is JSON if it can be, and otherwise a string. Python's `False` is JSON's `false`."""
    name, found, value = terminal.argument_text(given).partition("=")
    if not found or not name.isidentifier():
        raise SettingError(f"--var takes NAME=VALUE, such as enable_thinking=false, not {given!r}")
    try:
        return name, json.loads(value.lower() if value.lower() in ("true", "false") else value)
    except ValueError:
        return name, value
