"""The view of an `Encoding`: its counts, and its tokens as a row of chips."""

from collections.abc import Callable
from math import prod

from tokweb.encoding import Encoding
from tokweb.notebook import markup as m
from tokweb.notebook.chips import LONGEST_LABEL, MAX_TOKENS, chip, strip, token_label
from tokweb.notebook.markup import Html
from tokweb.results.words import counted

_MOST_POSITIONS_COUNTED = 2_000_000


def view(encoding: Encoding, label: Callable[[int], Html] | None = None) -> Html:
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
        title = f"#{at} {tokens[at][:LONGEST_LABEL]!r}: {role}, type id {types[at]}"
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
    if encoding.is_truncated:
        # A window may move on by as little as a byte, each is padded, and a pair's multiply.
        most = prod(len(text.encode()) + 1 for text in texts) * len(encoding)
        windows = len(encoding.overflowing) if most <= _MOST_POSITIONS_COUNTED else 0
        facts.append("truncated" + f", with {counted(windows, 'overflow window')}" * bool(windows))
    return m.line(m.strong(counted(len(encoding), "token")), m.quiet(" · ", " · ".join(facts)))
