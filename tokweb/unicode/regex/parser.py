"""The grammar that the dialects share: alternatives, groups, and the limits on a pattern."""

import re
from abc import ABC, abstractmethod

from tokweb.errors import PatternError
from tokweb.unicode.regex import charset, properties
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.limits import MAX_DEPTH, MAX_REPEAT, Budget, check_source, unsupported
from tokweb.unicode.regex.tree import (
    Atomic,
    Capture,
    Chars,
    Look,
    Node,
    Reference,
    choice,
)

CONTROL_ESCAPES = dict(zip("aefnrtv", "\a\x1b\f\n\r\t\v", strict=True))

_LOOKAROUND = {"?=": (False, False), "?!": (False, True), "?<=": (True, False), "?<!": (True, True)}
_UNSUPPORTED_GROUPS = {
    "?(": "a conditional (?(...)...)",
    "?~": "an absent group (?~...)",
    "?{": "a callout (?{...})",
    "?P>": "a subexpression call (?P>...)",
    "*": "a verb or callout (*...)",
}


class Parser(ABC):
    """Reads one pattern. `notes` collects the constructs that other engines read differently."""

    def __init__(self, source: str) -> None:
        check_source(source)
        self.source = source
        self.position = 0
        self.flags: frozenset[str] = frozenset()
        self.notes: list[str] = []
        self.group_names: list[str] = []
        """One for each capturing group so far, empty where it has no name."""
        self.closed_groups: set[int] = set()
        self.depth = 0
        self.budget = Budget()

    @abstractmethod
    def branch(self) -> Node:
        """Read up to the next `|`, `)` or the end."""

    @abstractmethod
    def special_group(self) -> Node:
        """Read a group that opens with `(?` and that only this dialect has."""

    def parse(self) -> Node:
        node = self.alternatives()
        if self.peek():
            raise self.malformed("a ) that closes nothing")
        return node

    # Reading text

    def peek(self, count: int = 1) -> str:
        return self.source[self.position : self.position + count]

    def take(self, expected: str) -> bool:
        found = self.source.startswith(expected, self.position)
        if found:
            self.position += len(expected)
        return found

    def take_match(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(pattern).match(self.source, self.position)
        if found:
            self.position = found.end()
        return found

    def next_char(self, inside: str) -> str:
        char = self.peek()
        if not char:
            raise self.malformed(f"the pattern ends inside {inside}")
        self.position += 1
        return char

    def skip_ignored(self, blanks: str) -> None:
        while self.peek():
            if self.take("(?#"):
                if not self.take_match(r"(?s)(?:\\.|[^\\)])*\)"):
                    raise self.malformed("the pattern ends inside a comment")
            elif "x" in self.flags and self.peek() in blanks:
                self.position += 1
            elif not ("x" in self.flags and self.take_match(r"#[^\n]*\n?")):
                return

    def malformed(self, cause: str) -> PatternError:
        return PatternError(f"{cause}, at position {self.position}")

    # Limits

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.malformed(f"groups, classes or repeats nest more than {MAX_DEPTH} deep")

    def count(self, digits: str) -> int:
        digits = digits.lstrip("0") or "0"
        if len(digits) > len(str(MAX_REPEAT)) or int(digits) > MAX_REPEAT:
            raise self.malformed(f"a count above {MAX_REPEAT:,}")
        return int(digits)

    # Characters

    def code_point(self, code: int) -> str:
        if code >= charset.END or 0xD800 <= code < 0xE000:
            raise self.malformed(f"U+{code:04X} is not a character")
        return chr(code)

    def chars_since(self, start: int, members: CharSet) -> Chars:
        return Chars(members, self.source[start : self.position])

    def known_property(self, name: str, *kinds: properties.Kind) -> CharSet:
        members = properties.find(name, *kinds)
        if members is None:
            raise self.malformed(f"the property {name[:60]!r} is unknown or not supported")
        self.budget.spend(len(members))
        return members

    # Groups

    def alternatives(self) -> Node:
        options = [self.branch()]
        while self.take("|"):
            options.append(self.branch())
        return choice(options)

    def group(self) -> Node:
        """Read a group whose `(` has been taken."""
        for opening, construct in _UNSUPPORTED_GROUPS.items():
            if self.take(opening):
                raise unsupported(construct)
        for opening, (behind, negated) in _LOOKAROUND.items():
            if self.take(opening):
                return self.lookaround(behind, negated)
        if self.take("?>"):
            return Atomic(self.group_body())
        if named := self.take_match(r"\?(?:<(\w+)>|'(\w+)')"):
            return self.capture(named[1] or named[2])
        return self.special_group() if self.take("?") else self.capture("")

    def lookaround(self, behind: bool, negated: bool) -> Node:
        return Look(self.group_body(), behind, negated)

    def group_body(self) -> Node:
        self.descend()
        body = self.alternatives()
        if not self.take(")"):
            raise self.malformed("the pattern ends inside a group")
        self.depth -= 1
        return body

    def capture(self, name: str) -> Node:
        if name[:1].isdigit():
            raise self.malformed("a group name that starts with a digit")
        self.group_names.append(name)
        number = len(self.group_names)
        body = self.group_body()
        self.closed_groups.add(number)
        return Capture(body, number)

    def reference(self, target: str) -> Node:
        """A backreference by name, by number, or by a negative distance."""
        if "i" in self.flags:
            raise unsupported("a backreference that ignores case")
        if re.fullmatch("[0-9]+", target):
            number = self.count(target)
        elif re.fullmatch("-[0-9]+", target):
            number = len(self.group_names) + 1 - self.count(target[1:])
        elif self.group_names.count(target) > 1:
            raise unsupported("a backreference to a name that several groups have")
        else:
            number = self.group_names.index(target) + 1 if target in self.group_names else 0
        if number not in self.closed_groups:
            raise unsupported("a backreference to a group that does not end before it")
        return Reference(number)

    def changed_flags(self, switches: str, allowed: str) -> frozenset[str]:
        """The flags after `switches`, such as `i-x`."""
        on, _, off = switches.partition("-")
        for flag in on + off:
            if flag not in allowed:
                raise self.malformed(f"the option (?{flag}) is unknown or not supported")
        return self.flags.union(on).difference(off)
