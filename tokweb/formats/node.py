"""Typed access to parsed JSON. Every complaint names the file and the JSON path."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from tokweb.errors import LoadError
from tokweb.spec import ID_LIMIT

T = TypeVar("T")

_MISSING: Any = object()
_SIZE_LIMIT = 2**64
_QUOTE_LIMIT = 60


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def quote(text: str) -> str:
    """`text` for a message: short, on one line, and harmless in a terminal."""
    shown = printable(json.dumps(text[:_QUOTE_LIMIT], ensure_ascii=False))
    return shown + "…" if len(text) > _QUOTE_LIMIT else shown


def describe(value: object) -> str:
    if isinstance(value, str):
        return f"the string {quote(value)}"
    if isinstance(value, list):
        return f"a list of {len(value)}"
    if isinstance(value, dict):
        return "an object"
    # `json_text.parse` leaves fractions as the bytes that were written.
    shown = value.decode() if isinstance(value, bytes) else json.dumps(value)
    return shown if len(shown) <= _QUOTE_LIMIT else shown[:_QUOTE_LIMIT] + "…"


@dataclass(frozen=True, slots=True)
class Node:
    """A JSON value and its place. `version` is the major version of the document's format."""

    value: Any
    file: str
    path: str = ""
    version: int = 1

    @property
    def where(self) -> str:
        return f"{self.file}: {self.path}" if self.path else self.file

    @property
    def is_null(self) -> bool:
        return self.value is None

    def error(self, problem: str) -> LoadError:
        return LoadError(f"{self.where}: {problem}")

    def expected(self, what: str) -> LoadError:
        return self.error(f"expected {what}, found {describe(self.value)}")

    def field(self, key: str, default: object = _MISSING) -> "Node":
        """A member of this object; it is required unless it has a `default`."""
        value = self.members().get(key, default)
        if value is _MISSING:
            raise self.error(f"{quote(key)} is missing")
        path = f"{self.path}.{printable(key)}" if self.path else key
        return Node(value, self.file, path, self.version)

    def field_optional_in_2(self, key: str, default: object) -> "Node":
        """A member that format 1.0 requires and format 2.0 may leave out."""
        return self.field(key, default if self.version == 2 else _MISSING)

    def nullable(self, key: str, default: object) -> "Node":
        """A member for which null means the same as leaving it out."""
        node = self.field(key, default)
        return Node(default, self.file, node.path, self.version) if node.is_null else node

    def optional(self, key: str) -> "Node | None":
        node = self.field(key, None)
        return None if node.is_null else node

    def entry(self, key: str) -> "Node":
        """A member whose key is data, such as a token."""
        return Node(self.value[key], self.file, f"{self.path}[{quote(key)}]", self.version)

    def item(self, index: int) -> "Node":
        return Node(self.value[index], self.file, f"{self.path}[{index}]", self.version)

    def items(self) -> Iterable["Node"]:
        return map(self.item, range(len(self.elements())))

    def pair(self, what: str) -> tuple["Node", "Node"]:
        if type(self.value) is not list or len(self.value) != 2:
            raise self.expected(what)
        return self.item(0), self.item(1)

    def members(self) -> dict[str, Any]:
        return self._of_type(dict, "an object")

    def elements(self) -> list[Any]:
        return self._of_type(list, "a list")

    def text(self) -> str:
        return self._of_type(str, "a string")

    def flag(self) -> bool:
        return self._of_type(bool, "true or false")

    def character(self) -> str:
        if len(self.text()) != 1:
            raise self.expected("a single character")
        return self.text()

    def size(self) -> int:
        if type(self.value) is not int or not 0 <= self.value < _SIZE_LIMIT:
            raise self.expected("a whole number from 0 and below 2**64")
        return self.value

    def id(self) -> int:
        if type(self.value) is not int or not 0 <= self.value < ID_LIMIT:
            raise self.expected("an id, a whole number from 0 and below the limit of 2**32")
        return self.value

    def choice(self, table: Mapping[str, T], what: str) -> T:
        if self.text() not in table:
            raise self.error(f"unknown {what} {quote(self.value)}; known: {', '.join(table)}")
        return table[self.value]

    def _of_type(self, kind: type[T], what: str) -> T:
        if type(self.value) is not kind:
            raise self.expected(what)
        return self.value
