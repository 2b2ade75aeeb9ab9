"""The Check my ids tab: pasted ids against those on screen."""

from dataclasses import asdict, replace
from typing import Any

from tokweb.analysis.diff_ids import IdDiff, diff_pair
from tokweb.analysis.result import counted
from tokweb.analysis.twins import twin
from tokweb.display.pasted_ids import parse_rows
from tokweb.display.pieces import Speller
from tokweb.errors import DecodeError
from tokweb.page.result import rows
from tokweb.page.session import Arguments, Session
from tokweb.page.tabs.shared import as_on_screen

_BEFORE = 4
_AFTER = 8
_EXCERPT = 40


def check(session: Session, args: Arguments) -> dict[str, Any]:
    """In a batch, the first line that differs is looked into."""
    pasted, own = parse_rows(args["ids"]), rows(session)
    if not pasted:
        return {"same": True, "count": 0}
    if len(pasted) != len(own):
        advice = "Paste a bracketed row for each line"
        if not session.settings.batch:
            advice = "Paste one, or turn on “One text per line”"
        sizes = f"{counted(len(pasted), 'row')} of ids for {counted(len(own), 'text')}"
        raise DecodeError(f"That is {sizes}. {advice}.")
    wrong = [at for at, row in enumerate(own) if row.encoding.ids != pasted[at]]
    if not wrong:
        return {"same": True, "count": sum(map(len, pasted))}
    row, tok = own[wrong[0]], as_on_screen(session)
    if padding := tok.spec.padding:
        # Alone, a line would not be padded to the longest of its batch.
        tok = twin(tok, padding=replace(padding, length=len(row.encoding)))
    text, *second = (passage.text for passage in row.passages)
    diff = diff_pair(
        tok,
        text,
        second[0] if second else None,
        pasted[wrong[0]],
        lambda done: session.progress("Trying causes", done),
    )
    return {
        "same": False,
        "line": wrong[0] + 1 if len(own) > 1 else None,
        "wrong_lines": len(wrong),
        "causes": list(map(asdict, diff.causes)),
        "alternatives": [[cause.name for cause in causes] for causes in diff.alternatives],
        "complete": diff.complete,
        "same_text": diff.same_text,
        "unknown_ids": diff.given_tokens.count(None),
        **_context(diff, Speller(tok)),
    }


def _context(diff: IdDiff, speller: Speller) -> dict[str, Any]:
    index = diff.index or 0
    shown = slice(max(index - _BEFORE, 0), index + _AFTER)
    excerpt = None
    if diff.span:
        start, end = diff.span
        text = diff.text
        excerpt = [
            "…" * (start > _EXCERPT) + text[max(start - _EXCERPT, 0) : start],
            text[start : min(end, start + _EXCERPT)],
            text[end : end + _EXCERPT] + "…" * (end + _EXCERPT < len(text)),
        ]
    return {
        "index": index,
        "start": shown.start,
        "sides": [
            {"count": len(ids), "pieces": list(map(speller.piece, ids[shown]))}
            for ids in (diff.expected, diff.given)
        ],
        "excerpt": excerpt,
    }
