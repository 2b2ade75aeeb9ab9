"""Print the ids of a text."""

import argparse
import os
from typing import TYPE_CHECKING, cast

from tokweb.cli import options, terminal
from tokweb.encoding import Encoding
from tokweb.errors import SettingError
from tokweb.tokenizer import backend

if TYPE_CHECKING:
    from tokweb.checkpoint import AutoTokenizer, BatchEncoding

_JSON_FIELDS = ("ids", "tokens", "offsets", "type_ids", "attention_mask", "special_tokens_mask")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    options.add_tokenizer(parser)
    parser.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    parser.add_argument("--file", metavar="FILE", help="encode the text in this file")
    parser.add_argument("--pair", metavar="TEXT", help="a second text")
    parser.add_argument(
        "--no-special-tokens", action="store_true", help="leave out the template's tokens"
    )
    parser.add_argument("--tokens", action="store_true", help="print id, span and token by line")


def run(args: argparse.Namespace) -> None:
    """Encode the text, with a warning if the file's truncation cuts it."""
    tok = options.load_tokenizer(args)
    texts = _text(args), args.pair and terminal.argument_text(args.pair)
    with_template = not args.no_special_tokens
    inner = backend(tok)
    if args.reader == "file":
        encoding = inner.encode(*texts, add_special_tokens=with_template)
        if encoding.is_truncated and (truncation := inner.truncation):
            terminal.warn(f"the file truncates to {truncation['max_length']} tokens")
        ids = encoding.ids
    else:
        auto = cast("AutoTokenizer", tok)
        auto.backend_tokenizer.applies_dropout = False
        result = auto(*texts, add_special_tokens=with_template)
        ids = result["input_ids"]
        if args.json or args.tokens:
            encoding = _encoding_of(auto, result, texts, with_template)
    if args.json:
        terminal.print_json({field: getattr(encoding, field) for field in _JSON_FIELDS})
    elif args.tokens:
        rows = zip(encoding.ids, encoding.offsets, encoding.tokens, strict=True)
        lines = (f"{id}\t{a}:{b}\t{terminal.one_line(token)}" for id, (a, b), token in rows)
        terminal.print_exact("\n".join(lines))
    else:
        terminal.print_exact(" ".join(map(str, ids)))


def _encoding_of(
    auto: "AutoTokenizer", result: "BatchEncoding", texts: tuple[str, str | None], template: bool
) -> Encoding:
    """The tokens and offsets behind the ids of `result`."""
    # A class may work on the text in Python, as Code Llama does on <FILL_ME>.
    encoding = backend(auto).encode(*texts, add_special_tokens=template)
    if encoding.ids != result["input_ids"]:
        raise SettingError(
            f"{auto.class_name} handles this text outside its pipeline, so only the ids are "
            "known: leave out --json and --tokens"
        )
    return encoding


def _text(args: argparse.Namespace) -> str:
    if args.text is None:
        return terminal.read_text(args.file)
    if args.file is not None:
        raise SettingError("give TEXT or --file, not both; for a second text, use --pair")
    if os.path.isfile(args.text):
        terminal.warn(f"these are the ids of the name {args.text!r}; for its content, use --file")
    return terminal.argument_text(args.text)
