"""List what differs between two tokenizers, with a text that shows it.

The exit status is 1 if anything differs. A GGUF file's rare corners are named, and leave it 0.
"""

import argparse
import os

from tokweb.analysis.diff_tokenizers import diff_tokenizers
from tokweb.checkpoint import UnsupportedClassError
from tokweb.cli import options, terminal
from tokweb.errors import LoadError, SettingError
from tokweb.tokenizer import AnyTokenizer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    parser.add_argument("first", metavar="A", help=options.TOKENIZER_HELP)
    parser.add_argument("second", metavar="B", help="another")
    options.add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    """Print the differences, and return 1 if there are any."""
    diff = diff_tokenizers(_side(args, args.first), _side(args, args.second))
    terminal.print_result(diff, as_json=args.json)
    return 1 if diff.differences else 0


def _side(args: argparse.Namespace, path: str) -> AnyTokenizer:
    """The two are often of different formats, so an option applies only to a side that it suits."""
    if args.reader == "file":
        return _as_file_says(path, args.split)
    try:
        return options.load_as_transformers(path)
    except LoadError as error:
        is_whole_model = os.path.isdir(path) or options.is_on_hub(path)
        if is_whole_model or isinstance(error, UnsupportedClassError):
            raise
    tok = _as_file_says(path, args.split)
    terminal.warn(f"transformers does not load {path} by itself, so it is taken as the file says")
    return tok


def _as_file_says(path: str, split: list[str] | None) -> AnyTokenizer:
    try:
        return options.load_as_file_says(path, split)
    except SettingError:  # It is no rank file, and has a split rule of its own.
        return options.load_as_file_says(path)
