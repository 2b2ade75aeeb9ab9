"""Tokens as coloured chips."""

from collections.abc import Iterable, Sequence

from tokweb.notebook import markup as m
from tokweb.notebook.markup import Content, Html

MAX_TOKENS = 400
LONGEST_LABEL = 60
_CONTEXT = 6


def chip(label: Content, below: Content, look: str, title: str = "") -> Html:
    """`look` is the style of the label; `below` is the id or another small figure."""
    top = m.tag("span", f"{look}display:block;border-radius:4px;padding:1px 4px", label)
    bottom = m.tag("span", "display:block;font-size:80%;opacity:0.72;padding:0 3px", below)
    style = "display:inline-block;margin:2px 3px 2px 0;text-align:center;vertical-align:top"
    return m.tag("span", style, top, bottom, title=title)


def strip(chips: Iterable[Content]) -> Html:
    """A row of chips, which wraps."""
    return m.tag("div", m.MONO + "line-height:1.4;margin:2px 0", chips)


def token_label(token: str) -> Html:
    """A token's spelling, cut short, with signs for what would not show."""
    return m.visible(token, LONGEST_LABEL) if token else m.quiet("∅")


def token_chips(
    tokens: Sequence[str], ids: Sequence[int | None], limit: int, hue: int | None = None
) -> Html:
    """At most `limit` chips, and a count of the rest. Colours alternate unless `hue` is given."""
    chips = []
    for at, (token, id) in enumerate(zip(tokens[:limit], ids, strict=False)):
        look = m.tint(m.hue(at if hue is None else hue))
        chips.append(chip(token_label(token), "" if id is None else str(id), look))
    return strip([chips, m.more(limit, len(tokens))])


def chips_around(ids: Sequence[int], tokens: Sequence[str | None], index: int, colour: str) -> Html:
    """The tokens near `index`, with that one marked in `colour`."""
    start, stop = max(index - _CONTEXT, 0), min(index + _CONTEXT + 1, len(ids))
    marked = m.tint(colour, 0.4) + "font-weight:600;"
    chips: list[Content] = [m.quiet(f"{start:,} before … ") if start else ""]
    for at, token in enumerate(tokens[start:stop], start):
        label = m.quiet("no such id") if token is None else token_label(token)
        chips.append(chip(label, str(ids[at]), marked if at == index else m.tint(m.GREY, 0.15)))
    if index >= len(ids):
        chips.append(chip(m.quiet("end"), "", marked))
    return strip([chips, m.more(stop, len(ids))])
