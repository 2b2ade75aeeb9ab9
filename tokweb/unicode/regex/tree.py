"""What a pattern means, in no engine's spelling."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from tokweb.unicode.regex.charset import CharSet


@dataclass(frozen=True, slots=True)
class Chars:
    """One character out of a set."""

    members: CharSet
    spelling: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Caseless:
    """Literal text under Oniguruma's (?i). Only a parser's output has it; `lower` expands it."""

    text: str


@dataclass(frozen=True, slots=True)
class Series:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Choice:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Repeat:
    body: "Node"
    low: int
    high: int | None
    greedy: bool = True


@dataclass(frozen=True, slots=True)
class Atomic:
    body: "Node"


@dataclass(frozen=True, slots=True)
class Look:
    body: "Node"
    behind: bool = False
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Capture:
    body: "Node"
    number: int


@dataclass(frozen=True, slots=True)
class Reference:
    number: int
    may_be_empty: bool = True


Node = Chars | Caseless | Series | Choice | Repeat | Atomic | Look | Capture | Reference

EMPTY = Series(())
MATCH_START = Capture(EMPTY, 0)
r"""\K: the reported match starts here."""


def series(parts: Iterable[Node]) -> Node:
    flat = [n for part in parts for n in (part.parts if isinstance(part, Series) else (part,))]
    return flat[0] if len(flat) == 1 else Series(tuple(flat))


def choice(parts: Iterable[Node]) -> Node:
    flat = [n for part in parts for n in (part.parts if isinstance(part, Choice) else (part,))]
    return flat[0] if len(flat) == 1 else Choice(tuple(flat))


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Series | Choice):
        return node.parts
    return () if isinstance(node, Chars | Caseless | Reference) else (node.body,)


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += children(node)


def map_children(node: Node, change: Callable[[Node], Node]) -> Node:
    if isinstance(node, Chars | Caseless | Reference):
        return node
    if isinstance(node, Series):
        return series(map(change, node.parts))
    if isinstance(node, Choice):
        return choice(map(change, node.parts))
    return replace(node, body=change(node.body))
