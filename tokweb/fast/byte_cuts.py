"""Cutting a word between characters that no byte-level merge can join.

Chinese and Japanese make long words that seldom repeat, but their parts do. A merge's result is
a token that holds both its halves. So if no token has the last bytes of one character followed
by the first bytes of the next, nothing ever crosses there, and each side merges alone.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import filterfalse, pairwise

from tokweb.fast.memo import Memo
from tokweb.pipeline.byte_alphabet import ALPHABET, spell

# UTF-8 never uses this byte. As a separator, it also marks a token that starts mid-character.
_SEPARATOR = ALPHABET[0xFF]
_SPACE = ALPHABET[ord(" ")]
_CHARACTER = re.compile(f"(?s).[{ALPHABET[0x80:0xC0]}]*")
# Any two ASCII characters are taken to be joinable, so that ASCII tokens need no scanning. Both
# sides of such a character hold this empty string, which is what makes two of them match.
_ANY_ASCII = frozenset([""])


def byte_cutter(tokens: Iterable[str]) -> Callable[[list[str]], list[list[str]]]:
    """`tokens` are spelled in the byte alphabet; the function cuts each of some plain words."""
    with_spaces = _SEPARATOR.join(tokens).replace(_SPACE, " ").split(_SEPARATOR)
    wide = _SEPARATOR.join(filterfalse(str.isascii, with_spaces)).replace(" ", _SPACE)
    followers: dict[str, set[str]] = defaultdict(set)
    for left, right in pairwise(_CHARACTER.findall(_SEPARATOR + wide)):
        followers[left].add(right)

    def may_follow(char: str) -> frozenset[str]:
        data = spell(char)
        endings = [data, *(_SEPARATOR + data[start:] for start in range(1, len(data)))]
        found = (followers.get(ending, ()) for ending in endings)
        return (_ANY_ASCII if char.isascii() else frozenset()).union(*found)

    def beginnings(char: str) -> frozenset[str]:
        data = spell(char)
        found = [data[:stop] for stop in range(1, len(data) + 1)]
        return (_ANY_ASCII if char.isascii() else frozenset()).union(found)

    sides = Memo(lambda chars: [(beginnings(char), may_follow(char)) for char in chars])

    def cut(words: list[str]) -> list[list[str]]:
        sides_of = sides.table(set("".join(words)))
        groups = []
        for word in words:
            parts = []
            part = word[0]
            joinable = sides_of[part][1]
            for char in word[1:]:
                starts, after = sides_of[char]
                if joinable.isdisjoint(starts):
                    parts.append(part)
                    part = char
                else:
                    part += char
                joinable = after
            parts.append(part)
            groups.append(parts)
        return groups

    return cut
