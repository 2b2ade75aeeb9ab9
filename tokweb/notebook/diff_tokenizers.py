"""The view of `diff_tokenizers`: the verdict, the witness's tokens, and what differs."""

from tokweb.analysis.diff_tokenizers import TokenizerDiff
from tokweb.notebook import markup as m
from tokweb.notebook.chips import chips_around
from tokweb.notebook.markup import Html


def view(diff: TokenizerDiff) -> Html:
    """Both sides' tokens for the witness, if there is one, and a row for each difference."""
    if diff.same:
        return m.line(m.badge(m.GOOD, "Same"), diff.verdict)
    listed: list[tuple[str, str]] = [(each.part, each.message) for each in diff.differences]
    listed += [(each.name, each.message) for each in diff.corners]
    rows = m.table((), ([m.strong(label), message] for label, message in listed))
    if not diff.ids:
        label = "Different" if diff.differences else "Rare corners"
        return m.join([m.line(m.badge(m.GREY, label), diff.verdict), rows])
    words = (
        [diff.verdict]
        if diff.witness is None
        else ["The ids differ on ", m.snippet(diff.witness, m.GREY)]
    )
    verdict = m.line(m.badge(m.BAD, "Different"), *words)
    sides = [
        [name, chips_around(ids, tokens, diff.index or 0, m.BAD)]
        for name, ids, tokens in zip(("First", "Second"), diff.ids, diff.tokens, strict=True)
    ]
    return m.join([verdict, m.table((), sides), rows])
