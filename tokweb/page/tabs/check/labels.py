"""Why pasted labels, or a mask of the trained tokens, are not the page's."""

from collections.abc import Sequence

from tokweb.encoding import IGNORED_LABEL
from tokweb.page.tabs.check.difference import Reason
from tokweb.results.words import counted

Labels = Sequence[object]


def label_cause(ids: list[int], own: Labels, given: Labels) -> Reason:
    """`own` are the page's labels of `ids`, and `given` are others."""
    if lines_up(ids, given):
        return mask_cause(*([label != IGNORED_LABEL for label in side] for side in (own, given)))
    sizes = f"It has {counted(len(given), 'label')} for {counted(len(ids), 'token')}"
    filler = [IGNORED_LABEL] * abs(len(given) - len(ids))
    if len(given) > len(ids) and list(given) in ([*own, *filler], [*filler, *own]):
        return Reason("padding", f"{sizes}: this page’s, padded with -100.")
    if (way := _shift(ids, given)) is not None:
        return Reason(
            "shifted labels",
            f"Each label is the id of the {way} token. transformers’ models shift labels "
            "themselves, so for them each label must stand at its own token.",
        )
    if given and len(given) < len(ids) and lines_up(ids[: len(given)], given):
        return Reason("truncation", f"{sizes}, and they are those of the first tokens.")
    if len(given) != len(ids):
        return Reason("another length", f"{sizes}, so its tokens are not this page’s.")
    others = sum(label not in (id, IGNORED_LABEL) for id, label in zip(ids, given, strict=True))
    return Reason(
        "other tokens", f"In {counted(others, 'place')}, its label is not this page’s id."
    )


def mask_cause(own: list[bool], given: list[bool]) -> Reason:
    """Each says of every token whether it is trained."""
    pairs = list(zip(own, given, strict=True))
    ways = {
        "trains on {} that this page leaves out": pairs.count((False, True)),
        "leaves out {} that this page trains on": pairs.count((True, False)),
    }
    said = [way.format(counted(count, "token")) for way, count in ways.items() if count]
    return Reason("another mask", f"It {', and '.join(said) or 'gives tokens other weights'}.")


def lines_up(ids: Sequence[int], labels: Labels) -> bool:
    """Whether each label is its token's id, or is left out."""
    pairs = zip(ids, labels, strict=False)
    return len(ids) == len(labels) and all(label in (id, IGNORED_LABEL) for id, label in pairs)


def _shift(ids: list[int], labels: Labels) -> str | None:
    """The label that a shift leaves without a token may be anything, or be missing."""
    size = len(ids) - 1
    if len(labels) not in (size, size + 1):
        return None
    for way, tokens, kept in (
        ("next", ids[1:], labels[:size]),
        ("previous", ids[:-1], labels[1:]),
    ):
        if lines_up(tokens, kept) and kept.count(IGNORED_LABEL) < len(kept):
            return way
    return None
