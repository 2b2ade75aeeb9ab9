"""Say what a tokenizer holds."""

import argparse
from dataclasses import asdict

from tokweb.analysis.summary import summary
from tokweb.cli import options, terminal
from tokweb.tokenizer import backend


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    options.add_tokenizer(parser)


def run(args: argparse.Namespace) -> None:
    """Print the tokenizer's summary."""
    found = summary(backend(options.load_tokenizer(args)))
    if args.json:
        terminal.print_json(asdict(found))
    else:
        terminal.print_text(str(found))
