"""Building blocks for the views. Plain strings are always escaped; only `Html` is markup.

Saved notebooks keep inline styles and nothing else, and the theme is unknown. So text keeps the
notebook's own colour, and every background is translucent.
"""

import html
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby

from tokweb.results import Finding
from tokweb.results.words import counted


class Html(str):
    """Markup that is safe to insert."""

    __slots__ = ()


Content = str | Iterable["Content"]

# The page's blue, orange, green, pink, yellow and cyan.
_HUES = ("70,130,245", "245,150,40", "50,185,100", "220,90,190", "235,200,20", "40,180,210")
GOOD, BAD, GREY = _HUES[2], "240,70,70", "128,128,128"
_SEVERITY_COLOURS = {"error": BAD, "warning": "230,160,30", "note": GREY}
MONO = "font-family:Menlo,Consolas,monospace;"
MAX_CHARACTERS = 2000
MAX_ROWS = 20
_GLYPHS = {" ": "·", "\n": "↵", "\t": "→", "\r": "CR"}
_JOINERS = "\u200c\u200d"


def join(content: Content) -> Html:
    """`content` as one piece of markup, with its plain strings escaped."""
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        # A lone surrogate could not be sent to the browser.
        return Html(html.escape(content.encode(errors="backslashreplace").decode()))
    return Html("".join(map(join, content)))


def tag(name: str, style: str, *content: Content, title: str = "") -> Html:
    """An element with an inline `style`, and a tooltip if `title` is given."""
    attributes = f' style="{style}"' * bool(style) + f' title="{join(title)}"' * bool(title)
    return Html(f"<{name}{attributes}>{join(content)}</{name}>")


def frame(*content: Content) -> Html:
    """The outside of a view. The classes keep MathJax from reading a user's $ signs as TeX."""
    inside = tag("div", "line-height:1.5;text-align:left;padding:2px 0", content)
    return Html(f'<div class="tex2jax_ignore mathjax_ignore">{inside}</div>')


def tint(colour: str, strength: float = 0.27) -> str:
    """The style of a translucent background."""
    return f"background-color:rgba({colour},{strength});"


def hue(index: int) -> str:
    """The colour of the token at `index`. Neighbours get different ones."""
    return _HUES[index % len(_HUES)]


def line(*content: Content) -> Html:
    """A paragraph."""
    return tag("div", "margin:4px 0", content)


def quiet(*content: Content) -> Html:
    """Faint text, for labels and asides."""
    return tag("span", "opacity:0.72", content)


def strong(*content: Content) -> Html:
    """Bold text."""
    return tag("span", "font-weight:600", content)


def finding_badge(finding: Finding) -> Html:
    """Its name, with its severity as a word and as a colour."""
    return badge(_SEVERITY_COLOURS[finding.severity], f"{finding.severity}: {finding.name}")


def badge(colour: str, label: str) -> Html:
    """A verdict of a word or two, on a coloured pill."""
    shape = "border-radius:10px;padding:1px 9px;margin-right:6px;font-weight:600"
    return tag("span", tint(colour) + shape, label)


def cut_note(shown: int, total: int, noun: str) -> Html:
    """A line saying that a view shows only part of its result, if it does."""
    if total <= shown:
        return Html()
    return line(quiet(f"Cut short: this shows {shown:,} of {counted(total, noun)}."))


def more(shown: int, total: int) -> Html:
    """The end of a list that was cut short, if it was."""
    return quiet(f" … and {total - shown:,} more") if total > shown else Html()


def visible(text: str, limit: int = MAX_CHARACTERS, *, spaces: bool = True) -> Html:
    """`text` with a sign for each character that would not show, or would reorder the rest."""
    shown = text[:limit]
    shapes_something = bool(shown.strip(_JOINERS))

    def is_hidden(character: str) -> bool:
        if (character in _JOINERS and shapes_something) or (character == " " and not spaces):
            return False
        return unicodedata.category(character) in ("Zs", "Zl", "Zp", "Cc", "Cf", "Cs")

    runs = ((hidden, "".join(run)) for hidden, run in groupby(shown, is_hidden))
    parts = [_signs(run) if hidden else run for hidden, run in runs]
    return join([parts, quiet("…") if len(text) > limit else ""])


def _signs(characters: str) -> Html:
    signs = "".join(_GLYPHS.get(each) or f"‹U+{ord(each):04X}›" for each in characters)
    return tag("span", "opacity:0.6", signs)


def code(*content: Content, colour: str = "") -> Html:
    """Text in a fixed-width font with its whitespace kept, marked in `colour` if given."""
    box = tint(colour) + "border-radius:3px;padding:1px 2px;" if colour else ""
    return tag("span", f"{MONO}{box}white-space:pre-wrap;overflow-wrap:anywhere", content)


def snippet(text: str, colour: str = "") -> Html:
    """A short piece of a user's text or of a tokenizer's file."""
    return code(visible(text, 80), colour=colour) if text else quiet("nothing")


def table(head: Sequence[Content], rows: Iterable[Sequence[Content]]) -> Html:
    """A table, with no header row if `head` is empty."""
    cell = (
        "text-align:left;vertical-align:top;padding:4px 16px 4px 0;"
        f"border-bottom:1px solid rgba({GREY},0.25);"
    )
    header = [[tag("th", cell + "font-weight:600", name) for name in head]] if head else []
    body = [[tag("td", cell, value) for value in row] for row in rows]
    lines = (tag("tr", "background:transparent", cells) for cells in [*header, *body])
    style = "border-collapse:collapse;margin:4px 0 10px;font-size:inherit;table-layout:auto"
    return tag("table", style, tag("tbody", "", lines))
