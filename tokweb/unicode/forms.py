"""NFC, NFD, NFKC and NFKD as the reference has them: by Unicode 9.0.

Unicode never changes how an assigned character normalizes. So `unicodedata` does the work, on the
stretches between the characters that 9.0 lacks; those stay as they are, and nothing crosses them.
Every part of a normalized text is normalized, so what `unicodedata` leaves alone needs no cutting.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, partial
from itertools import chain, groupby, repeat
from operator import attrgetter
from typing import NamedTuple

from tokweb.spec import Form
from tokweb.unicode.alignment import SHARE, SKIP, TAKE, script_sources
from tokweb.unicode.codepoints import ASTRAL, Ranges, decode, includes, spell, spell_loosely
from tokweb.unicode.translation import LazyTable

_DECOMPOSITION: dict[Form, Form] = {"NFC": "NFD", "NFD": "NFD", "NFKC": "NFKD", "NFKD": "NFKD"}
_SHORT_TEXT = 128
_LONG_RUN = 32


def normalize(form: Form, text: str) -> str:
    """`text` in one of the four normalization forms."""
    if text.isascii():
        return text
    if len(text) <= _SHORT_TEXT:
        normalized = unicodedata.normalize(form, text)
        if normalized == text or not _unassigned().search(text):
            return normalized
    elif _is_normalized(form, text):
        return text
    parts = _unassigned().split(text)
    parts[::2] = map(_normalize_assigned, repeat(form), parts[::2])
    return "".join(parts)


def sources(form: Form, text: str) -> Sequence[int]:
    """For each character of `normalize(form, text)`, the index in `text` that gives its offsets."""
    if text.isascii():
        return range(len(text))
    if "\n" not in text:
        return script_sources(_line_script(form, text))
    return script_sources(TAKE.join(map(_line_script, repeat(form), text.split("\n"))))


def _line_script(form: Form, line: str) -> str:
    # Composing again undoes decomposing, and gives each character back its own source.
    if unicodedata.is_normalized(form, line):
        return TAKE * len(line)
    of_character, of_sequence = _scripts(form)
    parts = _sequence().split(line)
    parts[::2] = map(str.translate, parts[::2], repeat(of_character))
    parts[1::2] = map(of_sequence.__getitem__, parts[1::2])
    return "".join(parts)


def _normalize_assigned(form: Form, text: str) -> str:
    if len(text) <= _SHORT_TEXT:
        return unicodedata.normalize(form, text)
    # `unicodedata` takes quadratic time to put marks in order, but not to find them in order.
    text = _long_run_of_marks().sub(partial(_put_in_order, _DECOMPOSITION[form]), text)
    # Nothing crosses a line feed, and a line that passes the quick check skips the slow work.
    return "\n".join(map(unicodedata.normalize, repeat(form), text.split("\n")))


def _put_in_order(decomposition: Form, run: re.Match[str]) -> str:
    chars = "".join(map(unicodedata.normalize, repeat(decomposition), run[0]))
    groups = groupby(chars, lambda char: unicodedata.combining(char) > 0)
    return "".join("".join(sorted(group, key=unicodedata.combining)) for _, group in groups)


def _is_normalized(form: Form, text: str) -> bool:
    """True only if `normalize` changes nothing; False may be wrong about characters after 9.0."""
    # The quick check stops at marks that are out of order, so this takes linear time.
    return all(map(unicodedata.is_normalized, repeat(form), text.split("\n")))


@cache
def _set(name: str) -> Ranges:
    from tokweb.unicode.tables import NORMALIZATION

    return decode(NORMALIZATION[name])


@cache
def _unassigned() -> re.Pattern[str]:
    ranges = _set("unassigned")
    astral = spell(bounds for bounds in ranges if bounds[0] > 0xFFFF)
    # The long list of astral ranges is consulted for astral characters only.
    return re.compile(f"([{spell_loosely(ranges)}])(?:(?<![{ASTRAL}])|(?<=[{astral}]))")


@cache
def _long_run_of_marks() -> re.Pattern[str]:
    mark = f"[{spell_loosely(_set('non_starter'))}]"
    # `re` scans faster for a pattern that opens with a plain class.
    return re.compile(f"{mark}{mark}{{{_LONG_RUN},}}")


@cache
def _sequence() -> re.Pattern[str]:
    """A character with all that may reorder or compose with it. Any other stands alone."""
    attached = spell_loosely(_set("non_starter") + _set("composing_starter"))
    return re.compile(f"(.?[{attached}]+)")


@cache
def _scripts(form: Form) -> tuple[LazyTable[int], LazyTable[str]]:
    return LazyTable(lambda code: _script(form, chr(code))), LazyTable(partial(_script, form))


class _Part(NamedTuple):
    char: str
    combining_class: int
    taken: int
    """How many input characters it accounts for. The count moves with it when marks reorder."""


def _script(form: Form, text: str) -> str:
    """The alignment script of `text`, by the plain algorithm of Unicode Standard Annex 15."""
    if unicodedata.is_normalized(form, text):
        return TAKE * len(text)
    parts = _decompose(_DECOMPOSITION[form], text)
    if form != _DECOMPOSITION[form]:
        parts = _compose(parts)
    return "".join([TAKE + SKIP * (part.taken - 1) if part.taken else SHARE for part in parts])


def _decompose(decomposition: Form, text: str) -> list[_Part]:
    parts_of = {char: _parts(decomposition, char) for char in set(text)}
    parts = chain.from_iterable(map(parts_of.__getitem__, text))
    groups = groupby(parts, lambda part: part.combining_class > 0)
    by_class = attrgetter("combining_class")
    return [part for _, group in groups for part in sorted(group, key=by_class)]


def _parts(decomposition: Form, char: str) -> list[_Part]:
    # U+FFFD acts as a character that 9.0 lacks does: it blocks, and never composes.
    known = "\ufffd" if includes(_set("unassigned"), ord(char)) else char
    pieces = enumerate(unicodedata.normalize(decomposition, known))
    return [_Part(piece, unicodedata.combining(piece), int(not index)) for index, piece in pieces]


def _compose(parts: list[_Part]) -> list[_Part]:
    result: list[_Part] = []
    starter = -1
    for part in parts:
        if starter >= 0 and (
            starter == len(result) - 1 or result[-1].combining_class < part.combining_class
        ):
            composite = unicodedata.normalize("NFC", result[starter].char + part.char)
            if len(composite) == 1:
                result[starter] = _Part(composite, 0, result[starter].taken + part.taken)
                continue
        if not part.combining_class:
            starter = len(result)
        result.append(part)
    return result
