"""Added tokens: their flags, their neighbours, their overlaps, and texts that nearly spell one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from tokweb.conformance.probes import characters
from tokweb.conformance.probes.material import Material
from tokweb.conformance.probes.probe import Probe, few_of_each, in_each, spread
from tokweb.unicode.classes import WHITESPACE

_AT_THE_ENDS = ("{}", "{}a", "a{}", " {}", "{} ", "{} a", "a {}", "{}{}", "{} {}", "\n{}\n")
_AMONG_TEXT = ("a{}b", "a {} b", "a  {}  b", "a\n{}\nb", "a \n{}\n b", "a{}b{}c", "{}▁a", "{}  {}")
# What `single_word` takes for a word character, and what `lstrip` and `rstrip` take for a space.
_NEIGHBOURS = (*"a1_.-'é中²Ⅷ٣\u0301\u203f😀𐐀", *WHITESPACE, *characters.NEAR_SPACES)
_MOST_STUDIED = 12
_MOST_COMPARED = 150
_LONGEST = 500


def probes(material: Material) -> Iterator[Probe]:
    tok = material.tok
    added = [token for token in tok.pipeline.added.tokens.values() if len(token.content) < _LONGEST]
    contents = [token.content for token in added]
    # The shortest of each kind comes first, since a failure can shrink no further than the token.
    by_length = sorted(added, key=lambda token: len(token.content))
    kinds = few_of_each(
        by_length,
        lambda t: (
            replace(t, content="", id=None),
            t.content.isascii(),
            t.content[0] in WHITESPACE,
        ),
        1,
    )
    of_each_kind = spread([token.content for token in kinds], _MOST_STUDIED)
    roles = [token.content for token in tok.special.values()]
    studied = list(dict.fromkeys([*of_each_kind, *roles, *spread(contents, 3)]))

    at_the_ends = [*in_each(_AT_THE_ENDS, of_each_kind), *in_each(_AT_THE_ENDS[:3], studied)]
    yield Probe("an added token at the ends of a text", at_the_ends, 90, alone=True)
    yield Probe("the place after an added token", in_each(_AMONG_TEXT, studied), 50)
    beside = [
        text
        for token in of_each_kind
        for char in _NEIGHBOURS
        for text in (f"x{char}{token} y", f"x {token}{char}y")
    ]
    yield Probe("an added token's neighbours", beside, 60)
    yield Probe("each added token", in_each(["a{}b"], contents), 50)
    flagged = [t.content for t in added if t.lstrip or t.rstrip or t.single_word]
    yield Probe("each added token that has a flag", in_each(["a {} b"], flagged), 10)
    yield Probe("nearly an added token", [t for each in studied for t in _near(material, each)], 30)
    yield Probe("added tokens that overlap", list(_overlaps(contents, studied)), 40)


def _near(material: Material, token: str) -> Iterator[str]:
    """Texts that become the token only if normalized first, and others that come close."""
    half = len(token) // 2
    yield from (token[:-1], token[1:], token[0] + token, token + token[-1], token[:half] + token)
    yield characters.swap_case(token)
    yield material.tok.pipeline.normalizer.normalize(token) if material.tok.spec.normalizers else ""
    yield "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in token)
    yield from (token[:half] + char + token[half:] for char in " \u200b\x01\u0301")
    # A port that puts the tokens in a regex without escaping them matches these.
    yield from (token.replace(".", "x"), *token.split("|"))


def _overlaps(contents: list[str], studied: list[str]) -> Iterator[str]:
    """Where leftmost, longest and first in the file are not the same token."""
    yield from (first + second for first in studied[:6] for second in studied[:6])
    ordered = sorted(contents)
    nested = [
        each
        for short, long in pairwise(ordered)
        if long.startswith(short)
        for each in (short, long)
    ]
    some = [*studied, *spread(nested, _MOST_COMPARED), *spread(contents, _MOST_COMPARED)]
    some = list(dict.fromkeys(some))
    found = []
    for first in some:
        for second in some:
            if first != second and first in second:
                found += [f"a{second}b", f"a{second}{first}b"]
            elif (at := first.rfind(second[0], 1)) > 0 and second.startswith(first[at:]):
                found.append(f"a{first[:at]}{second}b")
    yield from spread(found, 250)
