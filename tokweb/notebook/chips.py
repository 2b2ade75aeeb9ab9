"""Tokens as coloured chips, and an encoding as a row of them."""

from collections.abc import Callable, Iterable, Sequence

from tokweb.analysis.result import counted
from tokweb.encoding import Encoding
from tokweb.notebook import markup as m
from tokweb.notebook.markup import Content, Html

MAX_TOKENS = 400
_LONGEST_LABEL = 60


def chip(label: Content, below: Content, look: str, title: str = "") -> Html:
    """`look` is the style of the label; `below` is the id or another small figure."""
    top = m.tag("span", f"{look}display:block;border-radius:4px;padding:1px 4px", label)
    bottom = m.tag("span", "display:block;font-size:80%;opacity:0.72;padding:0 3px", below)
    style = "display:inline-block;margin:2px 3px 2px 0;text-align:center;vertical-align:top"
    return m.tag("span", style, top, bottom, title=title)


def strip(chips: Iterable[Content]) -> Html:
    return m.tag("div", m.MONO + "line-height:1.4;margin:2px 0", chips)


def token_label(token: str) -> Html:
    return m.visible(token, _LONGEST_LABEL) if token else m.quiet("∅")


def token_chips(
    tokens: Sequence[str], ids: Sequence[int | None], limit: int, hue: int | None = None
) -> Html:
    """At most `limit` chips, and a count of the rest. Colours alternate unless `hue` is given."""
    chips = []
    for at, (token, id) in enumerate(zip(tokens[:limit], ids, strict=False)):
        look = m.tint(m.hue(at if hue is None else hue))
        chips.append(chip(token_label(token), "" if id is None else str(id), look))
    return strip([chips, m.more(limit, len(tokens))])


def encoding_view(encoding: Encoding, label: Callable[[int], Html] | None = None) -> Html:
    """`label` spells the id of one of the text's own tokens; the vocabulary's is the default."""
    ids, tokens, offsets = encoding.ids, encoding.tokens, encoding.offsets
    mask, placed = encoding.attention_mask, encoding.special_tokens_mask
    types = encoding.type_ids
    chips = []
    for at in range(min(len(ids), MAX_TOKENS)):
        if not mask[at]:
            look, role = m.tint(m.GREY, 0.1) + "opacity:0.6;", "padding, attention mask 0"
        elif placed[at]:
            look, role = m.tint(m.GREY), "added by the template"
        else:
            look, role = m.tint(m.hue(at)), "characters {} to {}".format(*offsets[at])
        text = label(ids[at]) if label and not placed[at] else token_label(tokens[at])
        title = f"#{at} {tokens[at][:_LONGEST_LABEL]!r}: {role}, type id {types[at]}"
        chips.append(chip(text, str(ids[at]), look, title))
    return m.join([_counts(encoding), strip(chips), m.cut_note(MAX_TOKENS, len(ids), "token")])


def _counts(encoding: Encoding) -> Html:
    texts = ["".join(text) for text in encoding.texts]
    facts = [
        counted(sum(map(len, texts)), "character"),
        counted(sum(len(text.encode()) for text in texts), "byte"),
    ]
    if padding := encoding.attention_mask.count(0):
        facts.append(f"{padding:,} of the tokens are padding" if padding > 1 else "1 is padding")
    if windows := len(encoding.overflowing):
        facts.append(f"truncated, with {counted(windows, 'overflow window')}")
    return m.line(m.strong(counted(len(encoding), "token")), m.quiet(" · ", " · ".join(facts)))
