"""Texts that test one thing, and repeatable ways to choose among many."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Probe:
    """Texts that test one thing, and the most cases that they may take."""

    about: str
    texts: Sequence[str]
    cases: int
    alone: bool = False
    """Whether the ends of a text matter, so that it cannot share a case with others."""
    width: int = 240
    """The bytes of text that a shared case holds on average, at most."""

    def packs(self) -> list[Sequence[str]]:
        """The texts of each case. If there are too many to fit, an even sample of them."""
        texts = list(dict.fromkeys(self.texts))
        if self.alone:
            return [[text] for text in spread(texts, self.cases)]
        size = sum(len(text.encode()) + 1 for text in texts)
        texts = spread(texts, max(len(texts) * self.cases * self.width // size, self.cases))
        count = min(self.cases, len(texts))
        return [
            texts[len(texts) * at // count : len(texts) * (at + 1) // count] for at in range(count)
        ]


def spread(items: Sequence[Item], count: int) -> list[Item]:
    """At most `count` of `items`, evenly apart, with the first and the last among them."""
    if len(items) <= count:
        return list(items)
    return [items[at * (len(items) - 1) // max(count - 1, 1)] for at in range(count)]


def few_of_each(items: Iterable[Item], kind: Callable[[Item], Hashable], count: int) -> list[Item]:
    """A `spread` of the items of each kind."""
    kinds: dict[Hashable, list[Item]] = {}
    for item in items:
        kinds.setdefault(kind(item), []).append(item)
    return [item for alike in kinds.values() for item in spread(alike, count)]


def in_each(places: Iterable[str], texts: Iterable[str]) -> list[str]:
    """Each text in each of `places`, in which `{}` stands for it."""
    places = list(places)
    return [place.replace("{}", text) for text in texts for place in places]


class Dice:
    """Seeded choices. Of the methods of `Random`, only `random` is promised never to change."""

    def __init__(self) -> None:
        self._random = Random(0).random

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random() * len(items))]

    def string(self, pools: Sequence[Sequence[str]], lengths: Sequence[int]) -> str:
        """So many pieces as one of `lengths` says, each from one of `pools`."""
        return "".join(self.pick(self.pick(pools)) for _ in range(self.pick(lengths)))
