"""Matching that ignores case."""

from functools import cache

from tokweb.unicode.regex import charset
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.tree import Chars, Node, choice, series


def _decode(table: str) -> list[str]:
    return ["".join([chr(int(code, 16)) for code in word.split(",")]) for word in table.split()]


@cache
def _groups() -> dict[str, str]:
    from tokweb.unicode.regex.tables.folds import GROUPS

    return {char: group for group in _decode(GROUPS) for char in group}


@cache
def _long_folds() -> dict[str, str]:
    """ß -> SS and the like, shortest first, each letter the first of its group."""
    from tokweb.unicode.regex.tables.folds import LONG

    return {word[0]: _key(word[1:]) for word in sorted(_decode(LONG), key=len)}


@cache
def _ligatures() -> dict[str, str]:
    """SS -> ßẞ and the like."""
    ligatures: dict[str, str] = {}
    for char, folded in _long_folds().items():
        ligatures[folded] = ligatures.get(folded, "") + char
    return ligatures


def _key(text: str) -> str:
    return "".join([_groups().get(char, char)[0] for char in text])


def either_case(char: str) -> Chars:
    return Chars(charset.of(_groups().get(char, char)))


def closure(chars: CharSet) -> CharSet:
    """The set with every other case of its members."""
    groups = {group for char, group in _groups().items() if charset.contains(chars, ord(char))}
    return charset.union(chars, charset.of("".join(groups)))


def spelled_out(chars: CharSet) -> list[Node]:
    """The longer strings that Oniguruma also lets a class match, as `ss` for `[ß]`."""
    folds = (fold for char, fold in _long_folds().items() if charset.contains(chars, ord(char)))
    return [series(map(either_case, fold)) for fold in dict.fromkeys(folds)]


def expand(text: str) -> list[Node]:
    """Oniguruma's reading: from the left, the longest stretch that has a one-character form.

    So `sss` matches `ßs` but not `sß`.
    """
    key, ligatures = _key(text), _ligatures()
    parts: list[Node] = []
    index = 0
    while index < len(text):
        stretch = next((s for n in (3, 2) if (s := key[index : index + n]) in ligatures), "")
        if fold := stretch or _long_folds().get(text[index]):
            forms = [Chars(charset.of(ligatures[fold])), series(map(either_case, fold))]
            parts.append(choice(forms))
        else:
            parts.append(either_case(text[index]))
        index += len(stretch) or 1
    return parts
