"""The `tokweb` command."""

import argparse
import io
import json
import os
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, NoReturn

from tokweb.cli.site import add_commands
from tokweb.display.pasted_ids import parse_rows
from tokweb.errors import SettingError, TokwebError
from tokweb.formats import text as text_files
from tokweb.loading import load, write_gguf
from tokweb.tokenizer import Tokenizer

# What could move the cursor, start an escape sequence or reorder a line; LF and tab are apart.
_CONTROLS = "\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_AS_OPTIONS = {
    "lossy=True": "--lossy",
    "`split`": "--split",
    "split=": "--split",
    "use Tokenizer.from_pretrained": "download its files first",
}
_ENCODING_FIELDS = ("ids", "tokens", "offsets", "type_ids", "attention_mask", "special_tokens_mask")
_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingError(f"{message} (see `{self.prog} --help`)")


def main(argv: Sequence[str] | None = None) -> int:
    # Python has None for a stream that the shell closed; what is printed there goes nowhere.
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, io.TextIOWrapper(io.BytesIO(), "utf-8"))
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: _complain(f"warning: {message}")
            args = _parse(argv)
            status: int = args.run(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has all it wants. Python flushes once more at exit, which must not fail.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (TokwebError, OSError, MemoryError) as error:
        _complain(_explanation(error))
        return 1
    return status


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    args, rest = parser.parse_known_args(argv)
    # Older argparse gives up on optional operands once a flag has come before them.
    end = rest.index("--") if "--" in rest else len(rest)
    operands = rest[:end] + rest[end + 1 :]
    if not any(re.fullmatch(r"--?[A-Za-z]\S*", word) for word in rest[:end]):
        if "ids" in args:
            args.ids, rest = args.ids + operands, []
        elif "text" in args and args.text is None and len(operands) == 1:
            args.text, rest = operands[0], []
    if rest:
        hint = "; put the text in quotes" if "text" in args and rest[0][:1] != "-" else ""
        parser.error(f"unrecognized arguments: {' '.join(rest)}{hint}")
    return args


def _parser() -> _Parser:
    parser = _Parser(prog="tokweb", description="Exact tokenizers in pure Python.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, about: str, run: Callable[[argparse.Namespace], None]) -> _Parser:
        sub = commands.add_parser(name, help=about, description=about)
        sub.add_argument("tokenizer", metavar="TOKENIZER", help="a file or folder of any format")
        sub.add_argument(
            "--split",
            action="append",
            metavar="RULE",
            help="how a rank file splits text; may be repeated",
        )
        sub.add_argument("--json", action="store_true", help="print one JSON object")
        sub.set_defaults(run=run)
        return sub

    encode = command("encode", "print the ids of a text", _encode)
    encode.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    encode.add_argument("--pair", metavar="TEXT", help="a second text")
    encode.add_argument(
        "--no-special-tokens", action="store_true", help="leave out the template's tokens"
    )
    encode.add_argument("--tokens", action="store_true", help="print id, span and token by line")

    decode = command("decode", "print the text of some ids", _decode)
    decode.add_argument("ids", nargs="*", metavar="ID", help="default: standard input")
    decode.add_argument("--keep-special-tokens", action="store_true", help="print them too")

    command("info", "say what a tokenizer holds", _info)

    convert = command("convert", "write a tokenizer as tokenizer.json or GGUF", _convert)
    convert.add_argument("out", metavar="OUT", help="a name that ends in .json or .gguf")
    convert.add_argument("--to", choices=("json", "gguf"), help="the format, for any other name")
    convert.add_argument(
        "--lossy", action="store_true", help="write the nearest thing, even if ids may differ"
    )

    add_commands(commands)
    return parser


def _encode(args: argparse.Namespace) -> None:
    tok = _tokenizer(args)
    text = _standard_input() if args.text is None else _argument(args.text)
    pair = args.pair and _argument(args.pair)
    encoding = tok.encode(text, pair, add_special_tokens=not args.no_special_tokens)
    if truncation := tok.truncation:
        # Not `overflowing`, whose size is the product of a pair's lengths.
        tok.no_truncation()
        whole = tok.encode(text, pair, add_special_tokens=not args.no_special_tokens)
        if sum(whole.attention_mask) > sum(encoding.attention_mask):
            _complain(f"warning: the file truncates to {truncation['max_length']} tokens")
    if args.json:
        _print_json({field: getattr(encoding, field) for field in _ENCODING_FIELDS})
    elif args.tokens:
        rows = zip(encoding.ids, encoding.offsets, encoding.tokens, strict=True)
        _print("\n".join(f"{id}\t{a}:{b}\t{_one_line(token)}" for id, (a, b), token in rows))
    else:
        _print(" ".join(map(str, encoding.ids)))


def _decode(args: argparse.Namespace) -> None:
    tok = _tokenizer(args)
    rows = parse_rows(" ".join(args.ids) if args.ids else _standard_input())
    text = "\n".join(tok.decode_batch(rows, not args.keep_special_tokens))
    unknown = sorted(id for id in set().union(*rows) if tok.id_to_token(id) is None)
    if unknown:
        listed = ", ".join(map(str, unknown[:10])) + (", ..." if len(unknown) > 10 else "")
        _complain(f"warning: left out ids that have no token: {listed}")
    if args.json:
        _print_json({"text": text, "unknown_ids": unknown})
    else:
        _print(_harmless(text) if sys.stdout.isatty() else text)


def _info(args: argparse.Namespace) -> None:
    from tokweb.analysis import summary

    found = summary(_tokenizer(args))
    if args.json:
        _print_json(asdict(found))
    else:
        _print(_harmless(str(found)))


def _convert(args: argparse.Namespace) -> None:
    target = args.to or os.path.splitext(args.out)[1][1:].lower()
    if target not in ("json", "gguf"):
        raise SettingError(f"{args.out}: end the name in .json or .gguf, or pass --to")
    tok = _tokenizer(args)
    if target == "gguf":
        write_gguf(tok, args.out, lossy=args.lossy)
    else:
        tok.save(args.out, lossy=args.lossy)
    if args.json:
        _print_json({"path": args.out, "format": target})


def _tokenizer(args: argparse.Namespace) -> Tokenizer:
    return load(args.tokenizer, split=args.split)


def _argument(text: str) -> str:
    """Under an ASCII locale, Python hands over UTF-8's bytes as surrogates."""
    return text_files.decode(text.encode(errors=sys.getfilesystemencodeerrors()), "the text")


def _standard_input() -> str:
    """Read as bytes, so that neither the locale nor newline translation changes the ids."""
    name = "standard input"
    if sys.stdin is None:
        raise SettingError(f"{name} is closed: give the text or the ids as arguments")
    return text_files.decode(text_files.to_utf8(sys.stdin.buffer.read(), name), name)


def _print(text: str) -> None:
    encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
    sys.stdout.buffer.write(f"{text}\n".encode(encoding, "backslashreplace"))


def _print_json(value: Any) -> None:
    _print(_harmless(json.dumps(value, ensure_ascii=False)))


def _harmless(text: str) -> str:
    """Control characters as JSON escapes, so that a token cannot steer the terminal."""
    return re.sub(f"[{_CONTROLS}]", lambda found: f"\\u{ord(found[0]):04x}", text)


def _one_line(text: str) -> str:
    return _harmless(text).replace("\n", "\\n").replace("\t", "\\t")


def _explanation(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    message = str(error)
    for argument, option in _AS_OPTIONS.items():
        message = message.replace(argument, option)
    return message


def _complain(message: str) -> None:
    print(f"tokweb: {_one_line(message)}", file=sys.stderr)
