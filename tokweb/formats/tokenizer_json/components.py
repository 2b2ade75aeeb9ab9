"""What the kinds of component share: finding a reader by `type`, and flattening Sequences."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from tokweb.formats.node import Node

T = TypeVar("T")


@dataclass(frozen=True)
class Family(Generic[T]):
    """One kind of component, such as normalizers."""

    noun: str
    sequence_key: str
    readers: Mapping[str, Callable[[Node], T]]
    shapes: Mapping[str, set[str]] = field(default_factory=dict)
    """For old files without `type`: the keys that tell each type, in the order they are tried."""

    def read(self, node: Node | None) -> tuple[T, ...]:
        if node is None:
            return ()
        reader = self._type(node).choice({**self.readers, "Sequence": None}, self.noun)
        if reader is not None:
            return (reader(node),)
        children = node.field(self.sequence_key).items()
        return tuple(step for child in children for step in self.read(child))

    def _type(self, node: Node) -> Node:
        if "type" not in node.members():
            for name, keys in self.shapes.items():
                if keys <= node.members().keys():
                    return node.field("type", name)
        return node.field("type")
