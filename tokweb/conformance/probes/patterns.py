"""Texts that match each branch of a pattern, or nearly do."""

from collections.abc import Iterator
from itertools import islice

from tokweb import spec
from tokweb.conformance.probes import characters
from tokweb.conformance.probes.probe import Dice, spread
from tokweb.unicode import patterns as published
from tokweb.unicode.regex import charset, tree
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.dialects import read

# A cut shows in the ids only where a token would have crossed it, and tokens are made of these.
_COMMON = "etasETAS1209 \n\r\t.,'\"-/(_éÉиИ中の\u0301ा٣²\xa0\u3000"
_LONGEST_REPEAT = 1_100
_LONGEST_SAMPLE = 2_500
_MOST_BRANCHES = 60


def of_stage(stage: object) -> spec.Pattern | None:
    """The pattern that a normalizer or pre-tokenizer looks for, if it has one."""
    match stage:
        case spec.Split(pattern=pattern) | spec.Replace(pattern=pattern):
            return pattern
        case spec.ByteLevel(use_regex=True):
            return spec.Pattern(published.GPT2)
        case spec.CharDelimiterSplit(delimiter=text) | spec.Metaspace(replacement=text):
            return spec.Pattern(text, "literal")
    return None


def classes_in(pattern: spec.Pattern) -> list[CharSet]:
    nodes = tree.walk(read(pattern.source, pattern.dialect)[0])
    return list(dict.fromkeys(node.members for node in nodes if isinstance(node, tree.Chars)))


def samples(pattern: spec.Pattern, per_branch: int) -> list[str]:
    """For each branch, texts with its repeats at and just past their limits."""
    root, sampler = read(pattern.source, pattern.dialect)[0], _Sampler()
    branches = spread(root.parts if isinstance(root, tree.Choice) else [root], _MOST_BRANCHES)
    texts = (
        "".join(islice(sampler.walk(branch), _LONGEST_SAMPLE))
        for branch in branches
        for _ in range(per_branch)
    )
    return list(dict.fromkeys(filter(None, texts)))


class _Sampler:
    def __init__(self) -> None:
        self._dice = Dice()
        self._members: dict[CharSet, list[str]] = {}
        self._visits: dict[int, int] = {}

    def walk(self, node: tree.Node) -> Iterator[str]:
        """The characters of one text."""
        match node:
            case tree.Chars(members=chars):
                yield self._dice.pick(self._members_of(chars))
            case tree.Choice(parts=parts):
                yield from self.walk(parts[self._visit(node) % len(parts)])
            case tree.Repeat(body=body, low=low, high=high):
                counts = [low + 1, low, low + 2, low + 4, low - 1]
                if high is not None:
                    counts = [high, low, high + 1, 2 * high + 1, low - 1] if high > 1 else [1, 0]
                for _ in range(min(self._dice.pick(counts), _LONGEST_REPEAT)):
                    yield from self.walk(body)
            case tree.Look(body=body):
                if self._visit(node) % 2:
                    yield from self.walk(body)
            case _:
                for child in tree.children(node):
                    yield from self.walk(child)

    def _visit(self, node: tree.Node) -> int:
        """How often the walk has been here before."""
        visits = self._visits[id(node)] = self._visits.get(id(node), -1) + 1
        return visits

    def _members_of(self, chars: CharSet) -> list[str]:
        if chars not in self._members:
            common = [char for char in _COMMON if charset.contains(chars, ord(char))]
            rare = [char for char in characters.edges(chars) if charset.contains(chars, ord(char))]
            self._members[chars] = (common * 3 + spread(rare, 6)) or [""]
        return self._members[chars]
