"""Lowercasing as the reference does it: by Unicode 17.0, one character at a time."""

import re
import unicodedata
from functools import cache

from tokweb.unicode.codepoints import decode
from tokweb.unicode.translation import LazyTable, translate

# Up to 17.0, `str.lower` can only lack mappings. A later one may have more than the reference.
_INTERPRETER_IS_NEWER = int(unicodedata.unidata_version.partition(".")[0]) > 17


def lower(text: str) -> str:
    """`text` in lower case. Only `İ` changes length: it gives `i` and U+0307."""
    if text.isascii():
        return text.lower()
    if _INTERPRETER_IS_NEWER:
        return translate(text, _LOWERED)
    # Sigma is the one letter for which `str.lower` looks at the context.
    text = text.replace("Σ", "σ")
    return _capitals_unknown_to_interpreter().sub(_lower_match, text).lower()


@cache
def _small_letters() -> dict[int, str]:
    from tokweb.unicode.tables import LOWERCASE

    return {ord("İ"): "i\u0307"} | {
        code: chr(code + distance)
        for distance, capitals in LOWERCASE.items()
        for first, last in decode(capitals)
        for code in range(first, last + 1)
    }


_LOWERED = LazyTable[int](lambda code: _small_letters().get(code) or chr(code))


@cache
def _capitals_unknown_to_interpreter() -> re.Pattern[str]:
    unknown = [code for code, small in _small_letters().items() if chr(code).lower() != small]
    narrow = "".join(chr(code) for code in unknown if code <= 0xFFFF)
    wide = [chr(code) for code in unknown if code > 0xFFFF]
    # One range stands for the astral capitals, since `re` would test each in turn.
    span = f"{min(wide)}-{max(wide)}" if wide else ""
    return re.compile(f"[{narrow}{span}]" if unknown else r"\A(?!)")


def _lower_match(match: re.Match[str]) -> str:
    return _LOWERED[ord(match[0])]
