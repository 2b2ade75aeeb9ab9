"""The arguments that the commands share, and the tokenizer that they describe."""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path

from tokweb.cli import terminal
from tokweb.errors import LoadError, SettingError
from tokweb.loading import load
from tokweb.tokenizer import AnyTokenizer

TOKENIZER_HELP = "a file or folder of any format, or a model's name on the Hub"

_FILE_ENDING = r"(?i)\.(jsonl?|txt|model|spm|gguf|tiktoken|bpe|zip|gz|csv|parquet)\Z"


def add_tokenizer(parser: argparse.ArgumentParser) -> None:
    """Add the operand TOKENIZER, with `--split`, `--as` and `--json`."""
    parser.add_argument("tokenizer", metavar="TOKENIZER", help=TOKENIZER_HELP)
    add_shared_options(parser)


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    """Add `--split`, `--as` and `--json`."""
    parser.add_argument(
        "--split",
        action="append",
        metavar="RULE",
        help="how a rank file or a vocab.json splits text; may be repeated",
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
        return load_as_file_says(path, args.split)
    if args.split:
        raise SettingError("transformers takes no split rule: leave out --split or --as")
    return load_as_transformers(path)


def load_as_file_says(path: str, split: list[str] | None = None) -> AnyTokenizer:
    """What `load` makes of a path, or of a model's files on the Hub."""
    if not is_on_hub(path):
        return load(path, split=split)
    from tokweb.formats.sources import hub  # Networking modules are slow to import.

    return _from_hub(path, lambda: load(hub.download(path), split=split))


def load_as_transformers(path: str) -> AnyTokenizer:
    """transformers loads folders, so a tokenizer.json brings along the config that is beside it."""
    # Other runs start sooner without these.
    from tokweb import checkpoint
    from tokweb.checkpoint.names import GENERIC

    if is_on_hub(path):
        return _from_hub(path, lambda: checkpoint.AutoTokenizer.from_pretrained(path))
    tok = checkpoint.load_as_transformers(folder_of_config(path) or path)
    if not tok.backend_tokenizer.spec.provenance.config and tok.class_name == GENERIC:
        terminal.warn(f"{path} has no tokenizer_config.json, by which transformers picks its class")
    return tok


def is_on_hub(path: str) -> bool:
    """Whether this names a model on the Hub. What looks like a mistyped path is not sent there."""
    if os.path.lexists(path):
        return False
    from tokweb.formats.sources import hub_address, hub_settings

    if hub_address.is_address(path, hub_settings.endpoint()):
        return True
    is_in_a_folder = os.path.lexists(path.partition("/")[0])
    return hub_address.is_name(path) and not (is_in_a_folder or re.search(_FILE_ENDING, path))


def _from_hub(name: str, download: Callable[[], AnyTokenizer]) -> AnyTokenizer:
    try:
        tok = download()
    except LoadError as error:
        raise error.prefixed(f"{name}: no such file or folder, and as a Hub name") from None
    if "/" not in name:
        # The user's own `gpt2` may be in another folder, and have other ids.
        terminal.warn(f"there is no file or folder {name} here, so this is the Hub's {name}")
    return tok


def folder_of_config(path: str) -> Path | None:
    """The folder of `path`, if that is a tokenizer.json with a config beside it."""
    file = Path(path)
    configs = map(file.parent.joinpath, ("tokenizer_config.json", "config.json"))
    is_beside = file.name == "tokenizer.json" and file.is_file() and any(map(Path.is_file, configs))
    return file.parent if is_beside else None
