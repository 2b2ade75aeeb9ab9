"""Write test cases for a port of a tokenizer.

They are JSON Lines, or llama.cpp's pair of files for a name that ends in .inp.
"""

import argparse
import sys

from tokweb.cli import options, terminal
from tokweb.conformance.vectors import vectors


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    options.add_tokenizer(parser)
    parser.add_argument("-o", "--out", metavar="FILE", help="default: standard output")
    parser.add_argument("--all", action="store_true", help="add every token and every code point")


def run(args: argparse.Namespace) -> None:
    """Write the cases. With a file, say what it holds."""
    made = vectors(options.load_tokenizer(args), all=args.all)
    if args.out in (None, "-"):
        sys.stdout.buffer.write(made.to_jsonl())
        return
    paths = made.save(args.out)
    if args.json:
        counts = {"cases": len(made), "framed": len(made.framed), "text_bytes": made.text_bytes}
        terminal.print_json({"paths": paths, **counts, "probes": made.counts})
    else:
        terminal.print_text(f"{' and '.join(paths)}: {made.headline}")
