"""Numbers as the reference reads them, which is not the nearest float.

It takes the digits as one 64-bit integer, converts that to a float, and divides by a power of
ten. The last bit can differ from `float(text)`, and that bit breaks ties between Unigram paths.
"""

import math
from collections.abc import Sequence
from itertools import repeat
from operator import sub, truediv

_POWERS = tuple(float(f"1e{exponent}") for exponent in range(309))
_INTEGER_LIMIT = 2**64
_SAFE_DIGITS = 19


def parse(number: bytes | int) -> float:
    """The value of a JSON number; infinite if it is out of range."""
    text = number.decode() if isinstance(number, bytes) else str(number)
    mantissa, _, power = text.lower().lstrip("-").partition("e")
    whole, _, fraction = mantissa.partition(".")
    significand, used = _take_digits(0, whole)
    significand, decimals = _take_digits(significand, fraction)
    size = int(power.lstrip("+-").lstrip("0")[:12] or 0)
    exponent = len(whole) - used - decimals + (-size if power.startswith("-") else size)
    value = _scale(float(significand), exponent)
    return -value if text.startswith("-") else value


def parse_all(numbers: Sequence[bytes]) -> list[float]:
    """`parse` of each number, with the loops left to C when all are plain short decimals."""
    joined = b" ".join(numbers)
    digits = joined.replace(b".", b"").split()
    plain = joined.count(b".") == len(numbers) and b"e" not in joined and b"E" not in joined
    sizes = list(map(len, digits))
    if plain and (longest := max(sizes, default=0)) < len(_POWERS):
        # `int` is quicker, and the division rounds it as `float` does; but it loses a zero's sign.
        significands = list(map(float if b"-0." in joined else int, digits))
        if longest <= _SAFE_DIGITS or max(map(abs, significands)) < 10**_SAFE_DIGITS:
            decimals = map(sub, sizes, map(bytes.find, numbers, repeat(b".")))
            return list(map(truediv, significands, map(_POWERS.__getitem__, decimals)))
    return list(map(parse, numbers))


def _take_digits(significand: int, digits: str) -> tuple[int, int]:
    """Append digits while they fit in 64 bits; also gives how many did."""
    if len(digits) <= _SAFE_DIGITS:
        whole = significand * 10 ** len(digits) + int(digits or 0)
        if whole < _INTEGER_LIMIT:
            return whole, len(digits)
    for used, digit in enumerate(digits):
        if significand * 10 + int(digit) >= _INTEGER_LIMIT:
            return significand, used
        significand = significand * 10 + int(digit)
    return significand, len(digits)


def _scale(value: float, exponent: int) -> float:
    while value and exponent <= -len(_POWERS):
        value /= _POWERS[-1]
        exponent += len(_POWERS) - 1
    if not value:
        return value
    if exponent >= len(_POWERS):
        return math.inf
    return value * _POWERS[exponent] if exponent >= 0 else value / _POWERS[-exponent]


def spell_all(values: Sequence[float]) -> list[str | None]:
    """For each finite value, a JSON number that `parse` reads back exactly; None if none does."""
    shortest = list(map(repr, map(float, values)))
    read_back = parse_all(list(map(str.encode, shortest)))
    return [
        text if back == value else _search(value)
        for text, back, value in zip(shortest, read_back, values, strict=True)
    ]


def _search(value: float) -> str | None:
    """Try each count of digits from 15 to 20, and the floats around the ideal significand."""
    magnitude = math.floor(math.log10(abs(value)))
    for exponent in range(magnitude - 14, magnitude - 21, -1):
        ideal = _scale(abs(value), -exponent)
        if not ideal < _INTEGER_LIMIT:
            break
        step = max(1.0, math.ulp(ideal))
        for significand in (round(ideal), round(ideal - step), round(ideal + step)):
            if significand < _INTEGER_LIMIT and _scale(float(significand), exponent) == abs(value):
                return ("-" if value < 0 else "") + _decimal(str(significand), exponent)
    return None


def _decimal(digits: str, exponent: int) -> str:
    if 0 < -exponent < len(digits):
        return f"{digits[:exponent]}.{digits[exponent:]}"
    return f"{digits}e{exponent}"
