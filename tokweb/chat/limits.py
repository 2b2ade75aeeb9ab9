"""A template's limits, and the checks that refuse an operation before it spends the memory."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import chain
from typing import Any

from tokweb.chat.errors import LimitError

OUTPUT_LIMIT = 64 * 2**20
BASE_MEMORY = 4 * OUTPUT_LIMIT
BASE_STEPS = 5_000_000
_INTEGER_BITS_LIMIT = 2**16
# In `\ud83d\ude00`, one character has become twelve.
_LONGEST_ESCAPE = 12
_SLICE = 2**16
_LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"

_PADDING_CALLS = {"batch", "center", "expandtabs", "ljust", "rjust", "slice", "to_bytes", "zfill"}
_REPEATING_CALLS = {"indent", "join", "replace", "translate", "urlize", "wordwrap"}
GROWING_CALLS = frozenset({*_PADDING_CALLS, *_REPEATING_CALLS, "pprint", "round"})
"""The filters and methods whose result can be far larger than what they are given."""

Measure = Callable[[Any], int]


def step_budget(turns: int, given: int) -> int:
    """Templates look through all turns for each turn, or copy the text so far for each."""
    return BASE_STEPS + 32 * given + turns * (250 * turns + given // 32)


def memory_limit(given: int) -> int:
    """Templates have a few copies of a message at once, at up to four bytes a character."""
    return BASE_MEMORY + 16 * given


def utf8_exceeds(text: str, limit: int) -> bool:
    if len(text) <= limit // 4 or text.isascii():
        return len(text) > limit
    return by_slices(text, lambda part: len(part.encode(errors="surrogatepass"))) > limit


def check_size(size: int) -> None:
    if size > OUTPUT_LIMIT:
        raise LimitError("it renders more than the limit of 64 MB")


def check_bits(bits: int) -> None:
    if bits > _INTEGER_BITS_LIMIT:
        raise LimitError(f"it computes a number of more than {_INTEGER_BITS_LIMIT:,} bits")


def check_escaped(value: Any, size: int, escape: Callable[[str], str]) -> None:
    """Refuse to print a value of this size, if escapes in its texts would make it too large."""
    check_size(size)
    if size * _LONGEST_ESCAPE > OUTPUT_LIMIT:
        check_size(printed_size(value, lambda part: len(escape(part))))


def printed_size(value: Any, measure: Callable[[str], int]) -> int:
    if isinstance(value, str):
        return by_slices(value, measure)
    if isinstance(value, (bytes, range)) or not isinstance(value, Collection):
        return 0
    items = chain(value, value.values()) if isinstance(value, dict) else value
    return sum(8 + printed_size(item, measure) for item in items)


def by_slices(text: str, measure: Callable[[str], int]) -> int:
    """A measure that adds up, taken without a copy of the whole text."""
    return sum(measure(text[at : at + _SLICE]) for at in range(0, len(text), _SLICE))


def check_operator(operator: str, left: Any, right: Any, size_of: Measure) -> None:
    """Refuse `*`, `**` or `%` before it runs, if the result would be too large."""
    if isinstance(left, int) and isinstance(right, int):
        check_bits(left.bit_length() * (right if operator == "**" and abs(left) > 1 else 1))
    elif operator == "*":
        times, repeated = (left, right) if isinstance(left, int) else (right, left)
        if isinstance(times, int) and not isinstance(repeated, float):
            check_size(times * size_of(repeated))
    elif operator == "%" and isinstance(left, (str, bytes)):
        form = left if isinstance(left, str) else left.decode("latin-1")
        values = right if isinstance(right, tuple) else (right,)
        widths = (int(found[1]) for found in re.finditer(r"[%).][-+ #0]*+(\d{1,20})", form))
        widest = _largest_number(values) if "*" in form else 0
        size = size_of(right)
        # Only fields with names can write one value many times.
        check_size(sum(widths) + form.count("*") * widest + max(form.count("%("), 1) * size)
        if re.search(r"%[^%]{0,40}?[ra]", form):
            check_escaped(right, size * max(form.count("%("), 1), ascii)


def check_call(name: str, subject: Any, arguments: Sequence[Any], size_of: Measure) -> None:
    """Refuse one of `GROWING_CALLS` before it runs, if the result would be too large."""
    number = _largest_number(arguments)
    longest = max((size_of(a) for a in arguments if not isinstance(a, int)), default=0)
    is_text = isinstance(subject, (str, bytes))
    if name == "round":
        check_bits(3 * number)
    elif name in ("batch", "slice"):
        check_size(number * (64 + longest))
    elif name in _PADDING_CALLS:
        check_size(number * (_count(subject, "\t") if name == "expandtabs" else 1))
    elif name == "join":
        check_size(size_of(subject) + longest * len(subject))
    elif name == "pprint":  # Each item may be indented by all that stands before it.
        check_size(size_of(subject) ** 2 // 8)
    elif name == "replace" and len(arguments) >= 2:
        old, new = arguments[:2]
        is_plain = is_text and type(subject) is type(old) is type(new)
        times = subject.count(old) if is_plain else size_of(subject) + 1
        check_size(times * (len(new) if is_plain else longest))
    elif name == "indent" and isinstance(subject, str):
        lines = 1 + sum(map(subject.count, _LINE_ENDS))
        check_size(lines * max(number, longest))
        check_pieces(lines)
    elif name in ("urlize", "wordwrap"):
        check_size(size_of(subject) * longest)
    elif name == "translate" and is_text and arguments:
        table = arguments[0].values() if isinstance(arguments[0], dict) else arguments[0]
        check_size(len(subject) * max(map(size_of, table or ()), default=0))


def check_pieces(count: int) -> None:
    """Refuse to take a text apart into more objects than the memory holds."""
    if 64 * count > BASE_MEMORY:
        raise LimitError(f"it cuts a text into more than {BASE_MEMORY // 64:,} pieces")


def _largest_number(values: Sequence[Any]) -> int:
    return max((abs(value) for value in values if isinstance(value, int)), default=0)


def _count(text: Any, sign: str) -> int:
    return text.count(sign.encode()) if isinstance(text, bytes) else str(text).count(sign)
