"""Count the tokens of files, as wc counts words.

Each file is one text, counted whole: the tokenizer's truncation and padding are not used.
"""

import argparse

from tokweb.cli import options, terminal
from tokweb.errors import TokwebError
from tokweb.tokenizer import bare


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    options.add_tokenizer(parser)
    parser.add_argument("files", nargs="*", metavar="FILE", help="default, or -: standard input")
    parser.add_argument(
        "--no-special-tokens", action="store_true", help="leave out the template's tokens"
    )


def run(args: argparse.Namespace) -> int:
    """Print each file's count and the total. A file that fails is reported, and the rest go on."""
    tok = bare(options.load_tokenizer(args))
    paths = args.files or ["-"]
    counts = []
    for path in paths:
        try:
            text = terminal.read_text(path)
            counts.append((len(tok.encode(text, None, False, not args.no_special_tokens)), path))
        except (TokwebError, OSError) as error:
            terminal.report(error)
    total = sum(count for count, _ in counts)
    if args.json:
        files = [{"file": path, "tokens": count} for count, path in counts]
        terminal.print_json({"tokens": total, "files": files})
    else:
        for count, path in counts + [(total, "total")] * (len(paths) > 1):
            name = f" {terminal.one_line(path)}" if args.files else ""
            terminal.print_exact(f"{count:>{len(str(total))}}{name}")
    return int(len(counts) < len(paths))
