"""A pattern compiled for text whose characters all lie in one set."""

import re
from collections.abc import Callable
from dataclasses import replace

from tokweb.unicode.regex import charset
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.emitter import emit
from tokweb.unicode.regex.facts import certain_starts, may_be_empty, possible_starts
from tokweb.unicode.regex.tree import (
    Capture,
    Chars,
    Node,
    Repeat,
    map_children,
    series,
    walk,
)

Span = tuple[int, int]


class Program:
    """The general case, a match at a time. `build` picks a subclass where C can do the loop."""

    def __init__(self, source: str) -> None:
        self.pattern = re.compile(source, re.DOTALL)
        # The emitter names every group but those that stand for \K.
        named = set(self.pattern.groupindex.values())
        self._start_marks = [n for n in range(1, self.pattern.groups + 1) if n not in named]
        # Attributes, so that a subclass can put a C method here with no Python frame around it.
        self.alternate: Callable[[str], list[str]] = self._alternate
        self.isolate: Callable[[str], list[str]] = self._isolate
        self.matches: Callable[[str], list[str]] = self._matches

    def spans(self, text: str) -> list[Span]:
        # Unlike `finditer`, the reference skips an empty match that touches the one before,
        # and never looks for a longer match where it found an empty one.
        search = self.pattern.search
        start_marks = self._start_marks
        spans = []
        position, previous_end = 0, -1
        while text and position <= len(text) and (found := search(text, position)):
            start, end = found.span()
            if start_marks:
                start = max(start, *map(found.start, start_marks))
            if start == end == previous_end:
                position += 1
            else:
                spans.append((start, end))
                position = previous_end = end
        return spans

    def _alternate(self, text: str) -> list[str]:
        """Gaps at the even places and matches at the odd ones, empty or not."""
        parts: list[str] = []
        position = 0
        for start, end in self.spans(text):
            parts += (text[position:start], text[start:end])
            position = end
        return [*parts, text[position:]]

    def _isolate(self, text: str) -> list[str]:
        return list(filter(None, self.alternate(text)))

    def _matches(self, text: str) -> list[str]:
        return list(filter(None, self.alternate(text)[1::2]))


class Solid(Program):
    """No match is empty, so `re` finds the same ones. The only group is the whole match."""

    def __init__(self, source: str) -> None:
        super().__init__(f"({source})")
        self.alternate = self.pattern.split
        self.matches = self.pattern.findall

    def spans(self, text: str) -> list[Span]:
        return list(map(re.Match.span, self.pattern.finditer(text)))


class Gapless(Program):
    """A match that is not empty starts at every character, so the matches are the whole text."""

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.isolate = self.matches = self.pattern.findall

    def spans(self, text: str) -> list[Span]:
        return list(map(re.Match.span, self.pattern.finditer(text)))


class Hopeless(Program):
    """No character of the text can start a match, as with a CJK pattern on ASCII."""

    def __init__(self) -> None:
        super().__init__("(?!)")

    def spans(self, text: str) -> list[Span]:
        return []

    def _isolate(self, text: str) -> list[str]:
        return [text] if text else []


def build(tree: Node, domain: CharSet) -> Program:
    tree = _clip(tree, domain)
    if may_be_empty(tree) or any(isinstance(node, Capture) for node in walk(tree)):
        return Program(emit(tree, domain))
    if not possible_starts(tree):
        return Hopeless()
    if certain_starts(tree) == domain:
        return Gapless(emit(tree, domain))
    return Solid(emit(_peel(tree), domain))


def _clip(node: Node, domain: CharSet) -> Node:
    if isinstance(node, Chars):
        return Chars(charset.intersect(node.members, domain))
    return map_children(node, lambda child: _clip(child, domain))


def _peel(node: Node) -> Node:
    """`re` skips quickly to a leading set but not to a leading repeat, so write `a+` as `aa*`."""
    if isinstance(node, Repeat) and isinstance(node.body, Chars):
        rest = replace(node, low=node.low - 1, high=node.high and node.high - 1)
        return series([node.body, rest])
    return node
