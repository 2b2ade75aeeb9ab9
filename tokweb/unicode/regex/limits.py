"""Bounds that keep a pattern from a file from exhausting the stack or taking minutes to compile."""

from tokweb.errors import PatternError
from tokweb.unicode.regex import charset
from tokweb.unicode.regex.tree import Chars, Node, children, walk

MAX_LENGTH = 100_000
MAX_DEPTH = 32
MAX_REPEAT = 100_000
MAX_HEIGHT = 100
MAX_WORK = 1_000_000
FOLDING_WORK = 3_000


def unsupported(construct: str) -> PatternError:
    return PatternError(f"{construct} has no exact translation")


def check_source(source: str) -> None:
    if len(source) > MAX_LENGTH:
        raise PatternError(f"the pattern is longer than {MAX_LENGTH:,} characters")
    try:
        source.encode()
    except UnicodeEncodeError:
        raise PatternError("the pattern holds a lone surrogate") from None


def check_height(root: Node) -> None:
    """Groups and stacked repeats together can nest far deeper than either may alone."""
    level = [root]
    for _ in range(MAX_HEIGHT):
        level = [child for node in level for child in children(node)]
    if level:
        raise PatternError(f"groups and repeats nest more than {MAX_HEIGHT} deep")


class Budget:
    """Counts work in steps of about a microsecond."""

    def __init__(self) -> None:
        self.left = MAX_WORK

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise PatternError("the pattern is too large to compile")

    def spend_on_compiling(self, root: Node) -> None:
        """`re` compiles in Python, visiting each range and each listed member below U+10000."""
        for node in walk(root):
            self.spend(3)
            if isinstance(node, Chars):
                members = charset.size(charset.intersect(node.members, charset.BMP))
                self.spend(len(node.members) + min(members, 0x10000 - members) // 16)
