"""Runs of one script, as the UnicodeScripts pre-tokenizer cuts them."""

import re
from functools import cache

from tokweb.unicode.codepoints import Labels
from tokweb.unicode.translation import LazyTable, translate

_NO_SCRIPT = "\0"
_RUN = re.compile(r"([^\0])\1*(?:\0+\1*)*")


def script_runs(text: str) -> list[str]:
    """`text`, cut wherever the script changes. Kana count as Han.

    U+0020 and unassigned characters have no script. They stay with the run before them, and at the
    start of the text they are dropped.
    """
    return [text[run.start() : run.end()] for run in _RUN.finditer(translate(text, _SCRIPTS))]


@cache
def _labels() -> Labels:
    from tokweb.unicode.tables import SCRIPTS

    return Labels(((chr(number), table) for number, table in enumerate(SCRIPTS, 1)), _NO_SCRIPT)


_SCRIPTS = LazyTable[int](lambda code: _labels().of(code))
