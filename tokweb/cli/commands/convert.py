"""Write a tokenizer as tokenizer.json or GGUF."""

import argparse
import os

from tokweb.cli import options, terminal
from tokweb.errors import SettingError
from tokweb.loading import write_gguf
from tokweb.tokenizer import unwrapped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    options.add_tokenizer(parser)
    parser.add_argument("out", metavar="OUT", help="a name that ends in .json or .gguf")
    parser.add_argument("--to", choices=("json", "gguf"), help="the format, for any other name")
    parser.add_argument(
        "--lossy", action="store_true", help="write the nearest thing, even if ids may differ"
    )


def run(args: argparse.Namespace) -> None:
    """Write the tokenizer to OUT."""
    target = args.to or os.path.splitext(args.out)[1][1:].lower()
    if target not in ("json", "gguf"):
        raise SettingError(f"{args.out}: end the name in .json or .gguf, or pass --to")
    tok = unwrapped(options.load_tokenizer(args))
    if target == "gguf":
        write_gguf(tok, args.out, lossy=args.lossy)
    else:
        tok.save(args.out, lossy=args.lossy)
    if args.json:
        terminal.print_json({"path": args.out, "format": target})
