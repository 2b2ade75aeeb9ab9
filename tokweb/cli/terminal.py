"""Reading from and writing to a terminal or a pipe, whatever the locale and the text."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from tokweb.errors import SettingError, Wording, worded
from tokweb.formats import text as text_files
from tokweb.results.words import printable_lines

IN_A_TERMINAL: Wording = {
    "as file": "use --as file",
    "as transformers": "for those ids, use --as transformers",
    "builders": "",
    "by class": "",
    "class": "add the model's tokenizer_config.json, or use --as file",
    "downloaded": "Once it is on disk, give its path",
    "encoding": "save it as UTF-8, or name its encoding, as in --encoding cp1252",
    "field": "name the one to read with --field NAME",
    "hub": "For a model on the Hub, give its address, as in hf.co/OWNER/MODEL",
    "json text": "save it as a file, and name that",
    "leave out": "leave out --$option",
    "lossy": "Pass --lossy to write the nearest thing",
    "no token": "A public model needs no token",
    "path": "",
    "role": "name one in tokenizer_config.json",
    "split": "pass --split one of $rules",
    "template": "give the folder that has its tokenizer_config.json or chat_template.jinja, or "
    "give one with --template FILE",
    "token": "To give a token, set HF_TOKEN",
    "transformers ids": "for those ids, use --as transformers",
    "truncation": "",
    "without class": "Use --as file to read the files as they are, though the ids may differ "
    "from transformers'",
}


def replace_closed_streams() -> None:
    """Python has None for a stream that the shell closed. What is printed there goes nowhere."""
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, io.TextIOWrapper(io.BytesIO(), "utf-8"))


def argument_text(argument: str) -> str:
    """The text of an argument. Under an ASCII locale, Python hands over UTF-8 as surrogates."""
    return text_files.decode(argument.encode(errors=sys.getfilesystemencodeerrors()), "the text")


def read_text(path: str | None = None) -> str:
    """The text of a file, or of standard input for None and `-`.

    It is read as bytes, so that neither the locale nor newline translation changes the ids.
    """
    if path is not None and path != "-":
        with open(path, "rb") as file:
            name, data = path, file.read()
    elif sys.stdin is None:
        raise SettingError("standard input is closed: give the input as an argument")
    else:
        name, data = "standard input", sys.stdin.buffer.read()
    return text_files.decode(text_files.to_utf8(data, name), name)


def write(data: bytes) -> None:
    """Write to standard output. If nobody reads on, the command still ends with its own status."""
    with _unless_closed(sys.stdout):
        sys.stdout.buffer.write(data)
        sys.stdout.flush()


@contextmanager
def _unless_closed(stream: TextIO) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        # Python flushes once more at exit, which must not fail.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_exact(text: str) -> None:
    """Print a line as it is: in the terminal's encoding, or as UTF-8 to a pipe or a file."""
    encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
    write(f"{text}\n".encode(encoding, "backslashreplace"))


def print_text(text: str) -> None:
    """Print lines for a person to read, with control characters escaped."""
    print_exact(printable_lines(text))


def print_json(value: Any) -> None:
    """Print one line of JSON."""
    print_text(json.dumps(value, ensure_ascii=False))


def print_result(result: Any, *, as_json: bool) -> None:
    """Print one of the library's results as its text, or its `to_dict()` as JSON."""
    if as_json:
        print_json(result.to_dict())
    else:
        print_text(str(result))


def one_line(text: str) -> str:
    """`text` with every control character escaped, line ends and tabs included."""
    return printable_lines(text).replace("\n", "\\n").replace("\t", "\\t")


def warn(warning: Exception | str) -> None:
    """Print a warning as one line on standard error."""
    tell(f"warning: {worded(warning, IN_A_TERMINAL)}")


def report(error: Exception) -> None:
    """Print an error as one line on standard error."""
    if isinstance(error, MemoryError):
        tell("out of memory")
    elif isinstance(error, OSError) and error.filename and error.strerror:
        tell(f"{error.filename}: {error.strerror}")
    else:
        tell(worded(error, IN_A_TERMINAL))


def tell(message: str) -> None:
    """Print one line on standard error."""
    with _unless_closed(sys.stderr):
        print(f"tokweb: {one_line(message)}", file=sys.stderr)
