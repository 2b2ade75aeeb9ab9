"""Say what a tokenizer holds."""

import argparse

from tokweb.analysis.summary import summary
from tokweb.cli import options, terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    options.add_tokenizer(parser)


def run(args: argparse.Namespace) -> None:
    """Print the tokenizer's summary."""
    terminal.print_result(summary(options.load_tokenizer(args)), as_json=args.json)
