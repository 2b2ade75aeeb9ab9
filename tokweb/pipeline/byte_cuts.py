"""Cutting a word between characters that no byte-level merge can join.

Chinese and Japanese make long words that seldom repeat, but their parts do. A merge's result is
a token that holds both its halves. So if no token has the last bytes of one character followed
by the first bytes of the next, nothing ever crosses there, and each side merges alone.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import compress, count, filterfalse, pairwise

from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.memo import Memo

# UTF-8 never uses this byte. As a separator, it also marks a token that starts mid-character.
_SEPARATOR = b"\xff"
_CHARACTER = re.compile(rb"[^\x80-\xbf][\x80-\xbf]*")
# Every ASCII character may precede and follow this, so that ASCII tokens need no scanning.
_ANY_ASCII = frozenset([b""])


def byte_cutter(tokens: Iterable[str]) -> Callable[[str], list[str]]:
    """`tokens` are spelled in the byte alphabet; the function cuts plain text."""
    spelled = byte_alphabet.ALPHABET[_SEPARATOR[0]].join(tokens)
    wide = filterfalse(bytes.isascii, byte_alphabet.spelled_bytes(spelled).split(_SEPARATOR))
    followers: dict[bytes, set[bytes]] = defaultdict(set)
    for left, right in set(pairwise(_CHARACTER.findall(_SEPARATOR + _SEPARATOR.join(wide)))):
        followers[left].add(right)

    def may_follow(char: str) -> frozenset[bytes]:
        data = char.encode()
        endings = [data, *(_SEPARATOR + data[start:] for start in range(1, len(data)))]
        found = (followers.get(ending, ()) for ending in endings)
        return (_ANY_ASCII if char.isascii() else frozenset()).union(*found)

    def beginnings(char: str) -> frozenset[bytes]:
        data = char.encode()
        found = [data[:stop] for stop in range(1, len(data) + 1)]
        return (_ANY_ASCII if char.isascii() else frozenset()).union(found)

    after, starts = Memo(may_follow).__getitem__, Memo(beginnings).__getitem__

    def cut(word: str) -> list[str]:
        apart = map(frozenset.isdisjoint, map(after, word), map(starts, word[1:]))
        edges = [0, *compress(count(1), apart), len(word)]
        return [word[start:end] for start, end in pairwise(edges)]

    return cut
