"""Which script a row is mainly written in."""

import re
from bisect import bisect_right
from collections import Counter
from functools import cache

from tokweb.unicode.regex import properties
from tokweb.unicode.translation import LazyTable

NO_SCRIPT = "No letters"

_SAMPLED_CHARACTERS = 256
_LETTER = re.compile("[A-Za-z]")
_KANA = ("Hiragana", "Katakana")


def main_script(text: str) -> str:
    """The script that has most of the letters' bytes, among characters spread evenly over `text`.

    Han with kana is "Japanese".
    """
    sample = text if text.isascii() else text[:: len(text) // _SAMPLED_CHARACTERS + 1]
    if sample.isascii():
        return "Latin" if _LETTER.search(sample) else NO_SCRIPT
    sizes: Counter[str] = Counter()
    for char, times in Counter(sample).items():
        if script := _SCRIPTS[char]:
            sizes[script] += times * len(char.encode())
    if any(kana in sizes for kana in _KANA):
        sizes["Japanese"] = sum(sizes.pop(script, 0) for script in ("Han", *_KANA))
    return max(sizes, key=sizes.__getitem__, default=NO_SCRIPT)


@cache
def _ranges() -> list[tuple[int, int, str]]:
    # The table lists a script's four-letter code first, and then its name.
    names: dict[str, list[str]] = {}
    for name, steps in properties.steps_by_name("SCRIPT").items():
        names.setdefault(steps, []).append(name)
    ranges = []
    for name in (spellings[:2][-1] for spellings in names.values()):
        if name not in ("common", "inherited", "unknown"):
            bounds = properties.named("SCRIPT", name)
            ranges += [
                (*span, name.title()) for span in zip(bounds[::2], bounds[1::2], strict=True)
            ]
    return [(start, stop, name) for start, stop, name in sorted(ranges)]


def _script_of(char: str) -> str:
    ranges = _ranges()
    start, stop, name = ranges[bisect_right(ranges, ord(char), key=lambda span: span[0]) - 1]
    return name if start <= ord(char) < stop else ""


_SCRIPTS = LazyTable(_script_of)
