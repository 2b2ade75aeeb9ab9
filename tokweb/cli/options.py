"""The arguments that the commands share, and the tokenizer that they describe."""

import argparse

import tokweb
from tokweb.errors import SettingError
from tokweb.loading import load
from tokweb.tokenizer import AnyTokenizer


def add_tokenizer(parser: argparse.ArgumentParser) -> None:
    """Add the operand TOKENIZER, with `--split`, `--as` and `--json`."""
    parser.add_argument("tokenizer", metavar="TOKENIZER", help="a file or folder of any format")
    add_shared_options(parser)


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    """Add `--split`, `--as` and `--json`."""
    parser.add_argument(
        "--split",
        action="append",
        metavar="RULE",
        help="how a rank file splits text; may be repeated",
    )
    parser.add_argument(
        "--as",
        dest="reader",
        choices=("file", "transformers"),
        default="file",
        help="load as the file says (the default), or as transformers' AutoTokenizer does",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def load_tokenizer(args: argparse.Namespace, path: str | None = None) -> AnyTokenizer:
    """The tokenizer at `path`, or else at TOKENIZER, loaded as the shared options say."""
    path = args.tokenizer if path is None else path
    if args.reader == "file":
        return load(path, split=args.split)
    if args.split:
        raise SettingError("transformers takes no split rule: leave out --split or --as")
    return tokweb.AutoTokenizer.from_pretrained(path)  # type: ignore
