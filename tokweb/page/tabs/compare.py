"""The Compare tab: the tokenizers in `slots` on the page's text."""

from collections.abc import Sequence
from typing import Any

from tokweb.analysis.compare import Comparison, Group, entry_for
from tokweb.analysis.diff_ids.framing import own_frame
from tokweb.display.pieces import Speller
from tokweb.errors import EncodeError
from tokweb.page.session import Arguments, Session
from tokweb.page.tabs.shared import latest, shortened
from tokweb.tokenizer import Tokenizer

BLOCK = 100
MOST_IN_GROUP = 200


def counts(session: Session, args: Arguments) -> dict[str, Any]:
    comparison = _comparison(session, args)
    frames = [own_frame(session.bare(slot)) for slot in args["slots"]]
    return {
        "entries": [
            {
                "tokens": entry.count,
                "bytes_per_token": entry.bytes_per_token,
                "unknowns": entry.unknowns,
                "exact": entry.exact,
                "template": _template(session.bare(slot)),
            }
            for entry, slot in zip(comparison.entries, args["slots"], strict=True)
        ],
        "index": comparison.index,
        "same_template": all(frame == frames[0] for frame in frames),
        "shared_vocabulary": _share_a_vocabulary(session, args),
        "differences": len(_differing(session, args)),
        "blocks": -(-len(_shown(session, args)) // BLOCK) if len(frames) > 1 else 0,
    }


def blocks(session: Session, args: Arguments) -> list[list[dict[str, Any]]]:
    """Blocks `start` to `end` of the groups; with `differing`, of those that differ."""
    entries, groups = _comparison(session, args).entries, _shown(session, args)
    spellers = [Speller(session.bare(slot)) for slot in args["slots"]]
    by_ids = _share_a_vocabulary(session, args)

    def drawn(group: Group) -> dict[str, Any]:
        rows = [
            {
                "pieces": list(
                    map(speller.piece, entry.ids[start : min(stop, start + MOST_IN_GROUP)])
                ),
                "count": stop - start,
            }
            for entry, speller, (start, stop) in zip(entries, spellers, group.ranges, strict=True)
        ]
        text = shortened(session.text[slice(*group.span)], MOST_IN_GROUP)
        return {"at": group.span[0], "text": text, "differs": _differs(group, by_ids), "rows": rows}

    return [
        list(map(drawn, groups[number * BLOCK : (number + 1) * BLOCK]))
        for number in range(args["start"], args["end"])
    ]


def _comparison(session: Session, args: Arguments) -> Comparison:
    def compute() -> Comparison:
        entries = []
        for at, slot in enumerate(args["slots"]):
            session.progress("Comparing", at / len(args["slots"]))
            try:
                entries.append(entry_for(slot, session.bare(slot), session.text))
            except EncodeError as error:
                raise EncodeError(f"Tokenizer {'ABCD'[at]}: {error}") from None
        return Comparison(session.text, tuple(entries))

    return latest(session, "comparison", tuple(args["slots"]), compute)


def _share_a_vocabulary(session: Session, args: Arguments) -> bool:
    """Whether most of the text's ids mean the same token to all, so that other ids matter."""

    def compute() -> bool:
        ids = set(_comparison(session, args).entries[0].ids)
        names = [session.bare(slot).id_to_token for slot in args["slots"]]
        return 2 * sum(len({name(id) for name in names}) == 1 for id in ids) > len(ids)

    return latest(session, "shared vocabulary", tuple(args["slots"]), compute)


def _differs(group: Group, by_ids: bool) -> bool:
    return not (group.same_ids if by_ids else group.same_cuts)


def _differing(session: Session, args: Arguments) -> list[Group]:
    def compute() -> list[Group]:
        if len(args["slots"]) == 1:
            return []
        by_ids = _share_a_vocabulary(session, args)
        return [group for group in _comparison(session, args).groups if _differs(group, by_ids)]

    return latest(session, "differing groups", tuple(args["slots"]), compute)


def _shown(session: Session, args: Arguments) -> Sequence[Group]:
    return _differing(session, args) if args.get("differing") else _comparison(session, args).groups


def _template(tok: Tokenizer) -> list[list[Any]]:
    """The pieces that the template puts before the text, and after it."""
    speller, frame = Speller(tok), own_frame(tok)
    return [[speller.piece(id, "special") for id in ids[:8]] for ids in (frame.before, frame.after)]
