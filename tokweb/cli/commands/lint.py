"""List what in a tokenizer's files will surprise its user.

The exit status is 1 if there is an error or a warning. Give the folder, so that its configs are
checked too.
"""

import argparse

from tokweb.analysis.lint import lint
from tokweb.cli import options, terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    options.add_tokenizer(parser)


def run(args: argparse.Namespace) -> int:
    """Print the findings, and return 1 if there are any."""
    findings = lint(options.load_tokenizer(args))
    if args.reader == "file" and (folder := options.folder_of_config(args.tokenizer)):
        terminal.warn(f"the config beside this file was not checked: give the folder, {folder}")
    terminal.print_result(findings, as_json=args.json)
    return 1 if findings else 0
