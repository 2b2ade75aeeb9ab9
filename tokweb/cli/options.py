"""The arguments that the commands share, and the tokenizer that they describe."""

import argparse
from pathlib import Path

from tokweb.cli import terminal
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
    return load_as_transformers(path)


def load_as_transformers(path: str) -> AnyTokenizer:
    """transformers loads folders, so a tokenizer.json brings along the config that is beside it."""
    # Other runs start sooner without these.
    from tokweb import checkpoint
    from tokweb.checkpoint.names import GENERIC

    tok = checkpoint.load_as_transformers(folder_of_config(path) or path)
    if not tok.backend_tokenizer.spec.provenance.config and tok.class_name == GENERIC:
        terminal.warn(f"{path} has no tokenizer_config.json, by which transformers picks its class")
    return tok


def folder_of_config(path: str) -> Path | None:
    """The folder of `path`, if that is a tokenizer.json with a config beside it."""
    file = Path(path)
    configs = map(file.parent.joinpath, ("tokenizer_config.json", "config.json"))
    is_beside = file.name == "tokenizer.json" and file.is_file() and any(map(Path.is_file, configs))
    return file.parent if is_beside else None
