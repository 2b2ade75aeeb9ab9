"""The view of `render_chat`: the tokens turn by turn, with the trained ones marked."""

from itertools import groupby

from tokweb.chat import MaskError
from tokweb.checks.render_chat import CheckedChat
from tokweb.notebook import chips
from tokweb.notebook import markup as m
from tokweb.notebook.markup import Content, Html

_ROLE_HUES = {"user": 0, "tool": 1, "assistant": 2, "system": 3}
_OTHER_HUE = 5
# A line as well as a colour, for readers who cannot tell the colours apart.
_TRAINED = "border-bottom:3px solid currentColor;font-weight:600;"


def view(chat: CheckedChat) -> Html:
    """A row of tokens for each turn, then the findings."""
    count = min(len(chat.ids), chips.MAX_TOKENS)
    try:
        trained = chat.trained
    except MaskError:
        trained = [0] * count
    turns: list[int | None]
    try:
        turns, nobody = chat.token_turns, "template"
    except MaskError:
        turns, nobody = [None] * count, "text"
    tokens = chat.encoding.tokens

    rows: list[list[Content]] = []
    for turn, places in groupby(range(count), turns.__getitem__):
        role = None if turn is None else chat.messages[turn]["role"]
        tint = m.tint(m.GREY if role is None else m.hue(_ROLE_HUES.get(role, _OTHER_HUE)))
        strip = chips.strip(
            chips.chip(
                chips.token_label(tokens[at]),
                str(chat.ids[at]),
                tint + _TRAINED * trained[at],
                title="trained" * trained[at],
            )
            for at in places
        )
        name = m.quiet(nobody) if role is None else [m.quiet(f"{turn}\xa0"), m.visible(role, 30)]
        rows.append([m.tag("span", "white-space:nowrap", name), strip])

    legend = m.quiet(" Trained tokens are underlined.") if any(trained[:count]) else ""
    found = [*chat.findings, *chat.notes]
    findings = [[m.finding_badge(each), each.text] for each in found[: m.MAX_ROWS]]
    return m.join(
        [
            m.line(m.strong(f"{chat.summary()}."), legend),
            m.table((), rows),
            m.cut_note(count, len(chat.ids), "token"),
            "" if chat.findings else m.line(m.badge(m.GOOD, "No findings")),
            m.table((), findings) if findings else "",
            m.cut_note(m.MAX_ROWS, len(found), "finding"),
        ]
    )
