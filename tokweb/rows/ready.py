"""Rows that are ids already."""

from itertools import zip_longest

from tokweb.encoding import IGNORED_LABEL
from tokweb.rows.fields import Fields
from tokweb.rows.meaning import Ready, Sample
from tokweb.rows.values import as_integers, as_mask

MASKS = ("attention_mask", "completion_mask", "assistant_masks")


def ready_ids(fields: Fields) -> list[Sample]:
    """Padding at the start is taken off: a trainer reads no attention mask, and would attend it."""
    ids = as_integers("input_ids", fields.take("input_ids"))
    labels = _labels(fields, ids)
    attention = as_mask("attention_mask", fields.take("attention_mask"))
    if len(attention) != len(ids) or len(labels or ids) != len(ids) or 1 not in attention:
        return [Ready(ids, labels)]
    start = attention.index(1)
    return [Ready(ids[start:], labels and labels[start:], attention[start:], start)]


def _labels(fields: Fields, ids: list[int]) -> list[int] | None:
    """As in TRL, labels decide if there are any. Otherwise what every mask keeps is trained."""
    labels = fields.peek("labels")
    # One number is a class, as in a classifier's data, and not a label for each id.
    is_class = isinstance(labels, int | float) or (isinstance(labels, str) and labels.isdigit())
    if labels not in (None, "") and not is_class:
        return as_integers("labels", fields.take("labels"))
    masks = [as_mask(name, fields.take(name)) for name in MASKS if fields.has(name)]
    if not masks:
        return None
    # A mask of another length gives labels of that length, which the checks report.
    size = next((len(mask) for mask in masks if len(mask) != len(ids)), len(ids))
    places = zip_longest(ids, *masks, fillvalue=0)
    return [id if all(kept) else IGNORED_LABEL for id, *kept in places][:size]


def ready_preference(fields: Fields) -> list[Sample]:
    """What TRL's preprocessing, and `prepare`, make of a preference."""
    prompt = as_integers("prompt_ids", fields.take("prompt_ids"))
    answers = (as_integers(name, fields.take(name)) for name in ("chosen_ids", "rejected_ids"))
    return [Ready(prompt + ids, [IGNORED_LABEL] * len(prompt) + ids) for ids in answers]
