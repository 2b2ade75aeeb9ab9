"""How large a template may be, and how much it may write."""

import re
from collections.abc import Sequence
from typing import Any

from tokweb.chat.errors import TemplateError

OUTPUT_LIMIT = 64 * 2**20
_INTEGER_BITS_LIMIT = 2**16

_PADDING_CALLS = {"batch", "center", "expandtabs", "ljust", "rjust", "slice", "to_bytes", "zfill"}
GROWING_CALLS = frozenset(
    {*_PADDING_CALLS, "format", "indent", "join", "replace", "translate", "wordwrap"}
)
"""The filters and methods whose result can be far larger than what they are given."""


def utf8_exceeds(text: str, limit: int) -> bool:
    return len(text) > limit // 4 and len(text.encode(errors="surrogatepass")) > limit


def check_size(size: int) -> None:
    if size > OUTPUT_LIMIT:
        raise TemplateError("it renders more than the limit of 64 MB")


def bounded(value: Any) -> Any:
    """`value`, unless it is past the limit. A value that doubles in a loop soon is."""
    if isinstance(value, (str, bytes)):
        check_size(len(value))
    elif isinstance(value, (list, tuple)):
        check_size(8 * len(value))
    return value


def check_operator(operator: str, left: Any, right: Any) -> None:
    """Refuse `*`, `**` or `%` before it runs, if the result would be too large."""
    if isinstance(left, int) and isinstance(right, int):
        bits = left.bit_length() * (right if operator == "**" and abs(left) > 1 else 1)
        if bits > _INTEGER_BITS_LIMIT:
            raise TemplateError(f"it computes a number of more than {_INTEGER_BITS_LIMIT:,} bits")
    elif operator == "*":
        times, repeated = (left, right) if isinstance(left, int) else (right, left)
        if isinstance(times, int):
            check_size(times * _size(repeated))
    elif operator == "%" and isinstance(left, str):
        check_call("format", left, right if isinstance(right, tuple) else (right,))


def check_call(name: str, subject: Any, arguments: Sequence[Any]) -> None:
    """Refuse one of `GROWING_CALLS` before it runs, if the result would be too large."""
    number = max((a for a in arguments if isinstance(a, int)), default=0)
    texts = [a for a in arguments if isinstance(a, str)]
    longest = max(map(len, texts), default=0)
    if name in _PADDING_CALLS:
        check_size(number * (str(subject).count("\t") if name == "expandtabs" else 1))
    elif name == "join":
        check_size(_size(subject) + longest * len(subject))
    elif not isinstance(subject, str):
        return
    elif name == "replace" and len(texts) == 2:
        check_size(subject.count(texts[0]) * len(texts[1]))
    elif name == "indent":
        check_size((subject.count("\n") + 1) * max(number, longest))
    elif name == "wordwrap":
        check_size(len(subject) * longest)
    elif name == "translate" and arguments and isinstance(arguments[0], dict):
        check_size(len(subject) * max(map(_size, arguments[0].values()), default=0))
    elif name == "format":
        widths = re.findall(r"[%:][^%{}\w]{0,3}(\d{1,20})", subject)
        takes_width = re.search(r"%[^%a-z]{0,20}\*|:[^{}]{0,20}\{", subject)
        fields = subject.count("%") + subject.count("{")
        check_size(sum(map(int, widths)) + fields * max(longest, number if takes_width else 0))


def _size(value: Any) -> int:
    if isinstance(value, (list, tuple)):
        return sum(len(item) + 1 if isinstance(item, str) else 8 for item in value)
    return len(value) if isinstance(value, (str, bytes)) else 0
