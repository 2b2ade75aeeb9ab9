"""Sets of code points, as the sorted points where membership flips: (97, 123) is a to z."""

from bisect import bisect_left, bisect_right

CharSet = tuple[int, ...]

END = 0x110000
NOTHING: CharSet = ()
EVERYTHING: CharSet = (0, END)
ASCII: CharSet = (0, 0x80)
BMP: CharSet = (0, 0x10000)


def between(first: str, last: str) -> CharSet:
    return (ord(first), ord(last) + 1)


def of(chars: str) -> CharSet:
    return union(*(between(char, char) for char in chars))


def ranges(chars: CharSet) -> list[tuple[int, int]]:
    """Each run of members, as a start and an exclusive stop."""
    return list(zip(chars[::2], chars[1::2], strict=True))


def contains(chars: CharSet, code: int) -> bool:
    return bisect_right(chars, code) % 2 == 1


def size(chars: CharSet) -> int:
    return sum(chars[1::2]) - sum(chars[::2])


def invert(chars: CharSet) -> CharSet:
    chars = chars[1:] if chars[:1] == (0,) else (0, *chars)
    return chars[:-1] if chars[-1] == END else (*chars, END)


def union(*sets: CharSet) -> CharSet:
    bounds: list[int] = []
    for start, stop in sorted(run for chars in sets for run in ranges(chars)):
        if not bounds or start > bounds[-1]:
            bounds += (start, stop)
        elif stop > bounds[-1]:
            bounds[-1] = stop
    return tuple(bounds)


def intersect(first: CharSet, second: CharSet) -> CharSet:
    few, many = sorted((first, second), key=len)
    bounds: list[int] = []
    for start, stop in ranges(few):
        low, high = bisect_right(many, start), bisect_left(many, stop)
        if low % 2:
            bounds.append(start)
        bounds += many[low:high]
        if high % 2:
            bounds.append(stop)
    return tuple(bounds)


def subtract(first: CharSet, second: CharSet) -> CharSet:
    return intersect(first, invert(second))
