"""The tests of plain text, and of a prompt with its completion."""

import re

from tokweb.checks.fault import Fault, Faults
from tokweb.checks.sequences import TextSequence
from tokweb.results.words import quoted
from tokweb.rows import can_read

_KEY = re.compile(r"""["'](\w+)["']\s*:""")
_IDS = re.compile(r"\[\d+(, ?\d+)+\]")


def typed_special_token(sequence: TextSequence) -> Faults:
    landmarks = sequence.landmarks
    eos = landmarks.typable.get(landmarks.eos, "") if landmarks.eos is not None else ""
    # A text may bring its own eos, and then gets no other.
    is_own = landmarks.eos not in landmarks.frame[1]
    typed = sequence.words[0].removesuffix(eos if is_own else "")
    for id in sorted(sequence.added_ids & landmarks.typable.keys()):
        if landmarks.added[id].special and landmarks.typable[id] in typed:
            yield Fault(f"it holds {quoted(landmarks.typable[id])}")


def unparsed_row(sequence: TextSequence) -> Faults:
    """A text that is itself a row: JSON Lines named .txt, or a row that was encoded twice."""
    text = sequence.sample.text.strip()
    if sequence.sample.prompt is not None or not text.startswith(("{", "[")):
        return
    if _IDS.fullmatch(text) or (
        text.endswith(("}", "]")) and _are_a_rows(_KEY.findall(text[:2000]))
    ):
        yield Fault(f"its text is {quoted(text, 40)}")


def _are_a_rows(keys: list[str]) -> bool:
    return can_read(keys[:8], None) or keys[:2] in (["role", "content"], ["from", "value"])


def empty_answer(sequence: TextSequence) -> Faults:
    if sequence.side != "rejected":
        yield from _empty_answer(sequence)


def empty_rejected_answer(sequence: TextSequence) -> Faults:
    if sequence.side == "rejected":
        yield from _empty_answer(sequence)


def _empty_answer(sequence: TextSequence) -> Faults:
    landmarks, answer = sequence.landmarks, sequence.sample.text.strip()
    is_only_eos = landmarks.eos is not None and answer == landmarks.typable.get(landmarks.eos)
    if sequence.sample.prompt and (not answer or is_only_eos) and not sequence.is_empty:
        yield Fault("its answer has no text")


def boundary_merged(sequence: TextSequence) -> Faults:
    at = sequence.merged_at
    if at is not None and at < len(sequence.own_ids) and not sequence.sample.is_prompt_implicit:
        token = sequence.landmarks.tokenizer.decode(sequence.own_ids[at : at + 1], False)
        yield Fault(f"the prompt alone ends with other tokens than here, where {quoted(token)} is")


def eos_unlike_trl(sequence: TextSequence) -> Faults:
    landmarks = sequence.landmarks
    if (eos := landmarks.eos) is None:
        return
    if sequence.sample.text.endswith(landmarks.tokenizer.id_to_token(eos) or ""):
        return
    if eos in landmarks.frame[1]:
        yield Fault(f"the tokenizer adds {landmarks.name(eos)} itself, and TRL would add a second")
    elif not sequence.options.add_eos:
        yield Fault(f"it gets no {landmarks.name(eos)}, as was asked, and TRL would add one")
    elif eos not in landmarks.typable:
        yield Fault(f"TRL would spell {landmarks.name(eos)} out, and not give it as one token")
