"""Strict JSON within the limits. The checks cost a small part of the parse itself."""

import json
import re
from itertools import accumulate
from typing import Any, NoReturn

from tokweb.errors import LoadError
from tokweb.formats import text
from tokweb.formats.node import quote

DEPTH_LIMIT = 100
_FEW_BRACKETS = 2000
_LOOKBACK = 8


def _all_bytes_but(kept: bytes) -> bytes:
    return bytes(set(range(256)).difference(kept))


# An escape keeps its letter, so that a backslash never meets a quote it did not stand before.
_NOT_SYNTAX = _all_bytes_but(b'[]{}"\\/bfnrtu0dD')
_NOT_BRACKET_OR_QUOTE = _all_bytes_but(b'[]{}"')
_SQUARE = bytes.maketrans(b"{}", b"[]")
_STEP = {ord("["): 1, ord("]"): -1}
_SURROGATE_ESCAPE = re.compile(rb"\\u[dD]")
_LONE_SURROGATE = rb"(?i)\\ud(?:[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..\\ud)[c-f]..)"


def parse(data: bytes, name: str, *, lenient: bool = False) -> Any:
    """The value of UTF-8 JSON. A number with a fraction or exponent stays as its bytes.

    `lenient` is for files that Python wrote: such numbers are floats, and may be `Infinity`.
    """
    _check_before_parsing(data, name)
    return _parse_checked(data, name, lenient)


def parse_rows(data: bytes, separator: bytes) -> list[Any]:
    """`parse` for a list of lists. `separator` is how one usually ends and the next opens."""
    # A separator closes as much as it opens, in a string or out, so only other brackets can nest.
    deepest = data.count(b"[") + data.count(b"{") - data.count(separator)
    if deepest > DEPTH_LIMIT or _SURROGATE_ESCAPE.search(data):
        _check_before_parsing(data, "")
    rows: list[Any] = _parse_checked(data, "", lenient=False)
    return rows


def _parse_checked(data: bytes, name: str, lenient: bool) -> Any:
    def refuse_constant(word: str) -> NoReturn:
        found = re.search(rb"[:,\[]\s*+(?=%s\s*[,\]}])" % word.encode(), data)
        line = data.count(b"\n", 0, found.end() if found else 0) + 1
        raise LoadError(f"{name} is not valid JSON: line {line}: {word} is not a JSON number")

    try:
        return json.loads(
            text.decode(data, name),
            parse_float=float if lenient else str.encode,
            parse_constant=float if lenient else refuse_constant,
        )
    except json.JSONDecodeError as error:
        raise _syntax_error(error, name) from None
    except LoadError:
        raise
    except ValueError:
        raise LoadError(f"{name} holds a number with thousands of digits") from None


def _check_before_parsing(data: bytes, name: str) -> None:
    """Nesting is measured first, because overflowing the stack is fatal in a browser."""
    if _is_plainly_shallow(data) and not _SURROGATE_ESCAPE.search(data):
        return
    syntax = data.translate(None, _NOT_SYNTAX).replace(b"\\\\", b"")
    if b"\\ud" in syntax or b"\\uD" in syntax:
        _check_surrogates(data, name)
    marks = syntax.replace(b'\\"', b"").translate(_SQUARE, _NOT_BRACKET_OR_QUOTE)
    # Dropping `""` keeps every bracket on its side of the quotes; dropping `][` keeps the peak.
    brackets = b"".join(marks.replace(b'""', b"").split(b'"')[::2]).replace(b"][", b"")
    if any(map(DEPTH_LIMIT.__lt__, accumulate(map(_STEP.__getitem__, brackets)))):
        raise LoadError(f"{name} is nested deeper than the limit of {DEPTH_LIMIT} levels")


def _is_plainly_shallow(data: bytes) -> bool:
    """Whether too few brackets stand where JSON allows one. Most are inside tokens."""
    nesting = 0
    for bracket in (b"[", b"{"):
        at = -1
        for _ in range(_FEW_BRACKETS):
            if (at := data.find(bracket, at + 1)) < 0:
                break
            before = data[max(0, at - _LOOKBACK) : at].rstrip()
            nesting += not before or before[-1] in b":,["
            if nesting > DEPTH_LIMIT:
                return False
        else:
            return False
    return True


def _check_surrogates(data: bytes, name: str) -> None:
    found = re.search(_LONE_SURROGATE, data.replace(b"\\\\", b"//"))
    if found and data[found.end() :].strip(b"\\ud \r\n"):
        line = data.count(b"\n", 0, found.start()) + 1
        escape = quote(found[0][1:].decode("latin-1"))[1:-1]
        raise LoadError(
            f"{name}: line {line}: \\{escape} is a lone surrogate, which is not a character"
        )


def _syntax_error(error: json.JSONDecodeError, name: str) -> LoadError:
    rest = error.doc[error.pos : error.pos + 20]
    ran_out = error.msg.startswith("Unterminated string") or (
        error.msg != "Extra data"
        and len(error.doc) - error.pos < 12
        and not error.doc.rstrip().endswith("}")
    )
    if ran_out or (error.msg != "Extra data" and not rest.strip("\0 \t\r\n")):
        return LoadError(f"{name} is cut off: its JSON stops unfinished; download it again")
    problem = error.msg.removesuffix(" at")
    return LoadError(
        f"{name} is not valid JSON: line {error.lineno}, column {error.colno}: "
        f"{problem[0].lower()}{problem[1:]} at {quote(rest)}"
    )
