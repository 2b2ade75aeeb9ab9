"""The tests that need only a sequence's ids and labels."""

from collections.abc import Iterator
from itertools import pairwise

from tokweb.checks.fault import Fault, Faults
from tokweb.checks.sequences import (
    ChatSequence,
    SpelledSequence,
    TextSequence,
    TrainingSequence,
)
from tokweb.encoding import IGNORED_LABEL
from tokweb.results.words import counted
from tokweb.rows import Ready


def empty(sequence: TrainingSequence) -> Faults:
    if sequence.is_empty:
        lacks = "no text" if isinstance(sequence, SpelledSequence) else "no ids"
        yield Fault(f"it has {'only blanks' if any(sequence.words) else lacks}")


def nothing_to_train_on(sequence: TrainingSequence) -> Faults:
    is_prompt = isinstance(sequence, ChatSequence) and sequence.is_prompt
    if sequence.labels is None or is_prompt or sequence.is_empty:
        return
    if all(label == IGNORED_LABEL for label in reversed(sequence.aligned_labels)):
        yield Fault("no token is trained")
    elif sequence.is_all_cut and not sequence.is_later_answer:
        yield Fault("its trained tokens all come after the cut")


def undesirable_answer(sequence: TrainingSequence) -> Faults:
    is_plain_text = isinstance(sequence, TextSequence) and sequence.sample.prompt is None
    if sequence.row.is_undesirable and not is_plain_text:
        yield Fault("its label is false")


def too_long(sequence: TrainingSequence) -> Faults:
    if sequence.is_too_long:
        yield Fault(f"it has {counted(len(sequence.ids), 'token')}")


def end_token_lost(sequence: TrainingSequence) -> Faults:
    if not sequence.is_cut or sequence.closing_size:
        return
    at = _last_written(sequence)
    if at is not None and sequence.options.is_past_the_limit(at + 1):
        id, landmarks = sequence.ids[at], sequence.landmarks
        if landmarks.is_closing(id):
            yield Fault(f"its closing {landmarks.name(id)} is token {at + 1:,}")


def doubled_bos(sequence: TrainingSequence) -> Faults:
    ids, landmarks = sequence.ids, sequence.landmarks
    # Where the bos pads too, a run of more than two of it is padding.
    is_padding = landmarks.pad == landmarks.bos and ids[2:3] == [landmarks.pad]
    if ids[:2] == [landmarks.bos, landmarks.bos] and not is_padding:
        turn = 0 if isinstance(sequence, ChatSequence) else None
        yield Fault(f"it starts with {landmarks.name(ids[0])} twice", turn)


def unknown_tokens(sequence: TrainingSequence) -> Faults:
    if not sequence.unknown_count:
        return
    unknowns = sequence.landmarks.unknowns
    if isinstance(sequence, SpelledSequence):
        yield Fault(f"no token spells {unknowns.first(sequence.text)}")
    else:
        id = next(id for id in sequence.ids if id in sequence.strangers)
        yield Fault(
            f"the id {id} {'is the unknown token' if id == unknowns.id else 'has no token'}"
        )


def labels_misaligned(sequence: TrainingSequence) -> Faults:
    ids, labels = sequence.ids, sequence.labels or []
    if len(labels) != len(ids):
        yield Fault(f"it has {counted(len(ids), 'id')} and {counted(len(labels), 'label')}")
        return
    if min(ids, default=0) < 0:
        yield Fault(f"input_ids holds {min(ids)}, which only a label may be")
    attention = _ready(sequence).attention
    if padded := [at for at in _trained_places(labels) if attention and not attention[at]]:
        yield Fault(f"labels[{padded[0]}] is trained, and attention_mask says that it is padding")
    wrong = next((at for at in _trained_places(labels) if labels[at] != ids[at]), None)
    if wrong is None:
        return
    is_shifted = all(labels[at] == ids[at + 1] for at in _trained_places(labels[:-1]))
    if is_shifted and wrong < len(ids) - 1:
        yield Fault("the labels are shifted by one already")
    else:
        yield Fault(f"labels[{wrong}] is {labels[wrong]}, and input_ids[{wrong}] is {ids[wrong]}")


def end_label_ignored(sequence: TrainingSequence) -> Faults:
    """A trained stretch that stops just short of its end token, as when the eos also pads."""
    ids, labels, landmarks = sequence.ids, sequence.labels or [], sequence.landmarks
    for at, (label, following) in enumerate(pairwise(labels[: len(ids)])):
        if following != IGNORED_LABEL or label != ids[at]:
            continue
        last, end = at, ids[at + 1]
        while last and landmarks.is_blank(ids[last]):
            last -= 1
        is_special = end in landmarks.special_sizes and end not in (landmarks.pad, landmarks.bos)
        if (end == landmarks.end or is_special) and not landmarks.is_closing(ids[last]):
            yield Fault(f"its {landmarks.name(end)}, input_ids[{at + 1}], is not trained")
            return


def padding_taken_off(sequence: TrainingSequence) -> Faults:
    if size := _ready(sequence).leading_padding:
        yield Fault(f"it starts with {counted(size, 'id')} of padding, which are taken off")


def _ready(sequence: TrainingSequence) -> Ready:
    """A conversation with no messages has a sequence of ready ids too: none."""
    sample = sequence.row.samples[0]
    return sample if isinstance(sample, Ready) else Ready([])


def _trained_places(labels: list[int]) -> Iterator[int]:
    return (at for at, label in enumerate(labels) if label != IGNORED_LABEL)


def _last_written(sequence: TrainingSequence) -> int | None:
    """The place of the last token that the model is to write, but for blanks and padding."""
    ids, labels, landmarks = sequence.ids, sequence.labels or [], sequence.landmarks
    if isinstance(sequence, ChatSequence):
        # Even where everything is trained, the end of a user's turn teaches no model to stop.
        labels = sequence.chat.labels
    for at in reversed(range(min(len(ids), len(labels)))):
        # Where the eos pads too, the first of a run is the real one.
        is_real_end = ids[at] == landmarks.end and ids[at - 1 : at] != [ids[at]]
        is_padding = ids[at] == landmarks.pad and not is_real_end
        if labels[at] != IGNORED_LABEL and not is_padding and not landmarks.is_blank(ids[at]):
            return at
    return None
