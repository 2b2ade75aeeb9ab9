"""Every check on a row: its name, its severity, what it means, what to do, and its tests.

A name may stand in the table more than once, with another severity. The gravest come first.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tokweb.checks import dropped, of_ids, of_messages, of_template, of_text
from tokweb.checks.fault import Faults
from tokweb.checks.null_keys import null_keys
from tokweb.checks.options import TooLong
from tokweb.checks.sequences import ChatSequence, TextSequence, TrainingSequence
from tokweb.results import Severity

# Released names of `render_chat` that are not the report's name with hyphens.
_NAMES_IN_A_CHAT = {
    "boundary merged": "prompt-mismatch",
    "content dropped": "dropped-content",
    "doubled bos": "double-bos",
    "typed special token": "special-in-content",
}


@dataclass(frozen=True, eq=False)
class Check:
    """One with no test is found by whoever reads or encodes the row."""

    name: str
    severity: Severity
    meaning: str
    advice: str = ""
    every: Callable[[TrainingSequence], Faults] | None = None
    ready: Callable[[TrainingSequence], Faults] | None = None
    text: Callable[[TextSequence], Faults] | None = None
    chat: Callable[[ChatSequence], Faults] | None = None
    only_if: TooLong | None = None
    """The one value of `too_long` under which this check applies."""

    @property
    def name_in_a_chat(self) -> str:
        """What `render_chat` calls it."""
        return _NAMES_IN_A_CHAT.get(self.name) or self.name.replace(" ", "-")

    def test_for(self, kind: type[TrainingSequence]) -> Callable[[Any], Faults] | None:
        """Its test for sequences of this class, if it has one."""
        own = {TrainingSequence: self.ready, TextSequence: self.text, ChatSequence: self.chat}
        return self.every or own[kind]


CHECKS = (
    UNREADABLE := Check(
        "unreadable row",
        "error",
        "It cannot be parsed, and is left out of every count.",
        "Mend or remove it.",
    ),
    TEMPLATE_ERROR := Check(
        "template error",
        "error",
        "The chat template refuses it, so its tokens are not counted.",
        "Change its messages, or use another template.",
    ),
    Check(
        "mask unknown",
        "error",
        "Its trained part cannot be told, so it has no labels.",
        "Put generation tags into the template, or train on all of it.",
        chat=of_template.mask_unknown,
    ),
    Check(
        "content dropped",
        "error",
        "The chat template leaves out some of it, which the model never sees.",
        "Move that into a message that the template keeps, or use another template.",
        chat=dropped.content_dropped,
    ),
    NOTHING_TO_TRAIN_ON := Check(
        "nothing to train on",
        "error",
        "It teaches nothing, and its loss may be zero or NaN.",
        "Give it an answer to learn, raise the maximum length, or remove it. A prompt for "
        "generation needs the generation prompt.",
        every=of_ids.nothing_to_train_on,
    ),
    Check(
        "labels misaligned",
        "error",
        "Its labels, its masks and its ids do not match.",
        "Each label must be the id at the same place, or -100 for padding and all else that is "
        "not trained. The model does the shifting.",
        ready=of_ids.labels_misaligned,
    ),
    Check(
        "end not trained",
        "error",
        "An answer has no trained end token, so the model never learns to stop.",
        "Have the template write one inside its generation tags. With ready labels, mask the "
        "padding by its place, and not by its id.",
        ready=of_ids.end_label_ignored,
        chat=of_template.end_not_trained,
    ),
    Check(
        "empty answer",
        "error",
        "It teaches the model to answer with nothing.",
        "Write the answer, or remove it.",
        text=of_text.empty_answer,
        chat=of_messages.empty_answer,
    ),
    Check(
        "doubled bos",
        "error",
        "It starts with the bos token twice.",
        "Take one out of the text or of the template.",
        every=of_ids.doubled_bos,
    ),
    Check(
        "null keys",
        "error",
        "It has nulls, as Arrow fills in, and the model would learn to write them.",
        "Read the original JSON, or store calls and tools as JSON text.",
        chat=null_keys,
    ),
    Check(
        "malformed call",
        "error",
        "It has a broken call, which the model would learn to write.",
        "Mend or remove the call.",
        chat=of_messages.malformed_call,
    ),
    Check(
        "malformed reasoning",
        "error",
        "Its reasoning is cut off, or given twice.",
        "Mend or remove it.",
        chat=of_messages.malformed_reasoning,
    ),
    Check(
        "malformed preference",
        "error",
        "It is not one prompt with two answers, so the wrong turns would be compared.",
        "Give both sides the same turns up to the assistant's answer.",
        chat=of_messages.malformed_preference,
    ),
    Check(
        "typed special token",
        "error",
        "It spells one of the template's markers, which can forge a turn.",
        "Take it out, or change its spelling.",
        chat=of_messages.typed_special_token,
    ),
    Check(
        "end token lost",
        "error",
        "Its closing token is past the maximum length, so it would not teach the model to stop.",
        "Raise the maximum length, or shorten it.",
        every=of_ids.end_token_lost,
        only_if="drop",
    ),
    Check(
        "too long",
        "error",
        "It has more ids than the maximum length, so it is dropped.",
        "Raise the maximum length, split it, or have such rows cut.",
        every=of_ids.too_long,
        only_if="drop",
    ),
    Check("empty", "error", "It has no content.", "Remove it.", every=of_ids.empty),
    UNENCODABLE := Check(
        "unknown tokens",
        "error",
        "The tokenizer refuses some of its text, so it has no ids.",
        "Clean it, or use another tokenizer.",
    ),
    MIXED := Check(
        "mixed rows",
        "error",
        "It is of another kind than the rows before it, and no trainer takes both in one file.",
        "Keep each kind in a file of its own.",
    ),
    Check(
        "end token lost",
        "warning",
        "The cut takes its closing token, so it does not teach the model to stop.",
        "Raise the maximum length, or drop such rows.",
        every=of_ids.end_token_lost,
        only_if="cut",
    ),
    Check(
        "too long",
        "warning",
        "It has more ids than the maximum length, so its end is cut.",
        "Raise the maximum length, or split it.",
        every=of_ids.too_long,
        only_if="cut",
    ),
    Check(
        "repaired",
        "warning",
        "It is counted as repaired, but a trainer would take it raw and get other ids, or fail.",
        "Train on the repaired rows, which prepare writes.",
        ready=of_ids.padding_taken_off,
        chat=of_messages.repaired,
    ),
    Check(
        "unparsed row",
        "warning",
        "It is read as plain text, and looks like a row in JSON.",
        "If it is one, give the file the ending .jsonl, with nothing but a row on each line.",
        text=of_text.unparsed_row,
    ),
    Check(
        "empty question",
        "warning",
        "A user's or a tool's turn is empty, so the model learns to answer nothing in particular.",
        "See whether its text is under another key, or was lost.",
        chat=of_messages.empty_question,
    ),
    MASK_NOT_KEPT := Check(
        "mask not kept",
        "warning",
        "TRL's shapes cannot say which of its turns are trained, so TRL would train on more.",
        "Write ids, or a row for each answer.",
    ),
    Check(
        "typed special token",
        "warning",
        "It spells a special token, which the model takes for the real one.",
        "Remove it, unless it is meant.",
        text=of_text.typed_special_token,
    ),
    Check(
        "unknown tokens",
        "warning",
        "The vocabulary cannot spell some of it, so the model never sees that text.",
        "Clean it, or use another tokenizer.",
        every=of_ids.unknown_tokens,
    ),
    Check(
        "boundary merged",
        "warning",
        "A token straddles its prompt and its answer, so the prompt alone ends with other ids.",
        "Move the space from the prompt's end to the answer's start, or strip the answer.",
        text=of_text.boundary_merged,
        chat=of_template.boundary_merged,
    ),
    Check(
        "prompt mismatch",
        "warning",
        "The model will be prompted with text that it is not trained on.",
        "Start the answer as the prompt does, or set the template's variables to match.",
        chat=of_template.prompt_mismatch,
    ),
    Check(
        "history rewritten",
        "warning",
        "The template strips the reasoning of earlier answers, which are trained without it.",
        "Train on each answer as the last turn.",
        chat=dropped.trained_reasoning_lost,
    ),
    Check(
        "unused variable",
        "warning",
        "It sets a variable that has no effect on this template.",
        "Check the variable's name against the template.",
        chat=of_messages.unused_variable,
    ),
    Check(
        "unknown role",
        "warning",
        "It has a role that is neither a usual one nor the template's.",
        "Rename the role: only 'assistant' is trained.",
        chat=of_messages.unknown_role,
    ),
    Check(
        "empty answer",
        "warning",
        "Its rejected answer is empty, which is often a failed generation.",
        "Check that it is meant.",
        text=of_text.empty_rejected_answer,
        chat=of_messages.empty_rejected_answer,
    ),
    Check(
        "split marker",
        "warning",
        "One of the template's markers is not one token in this vocabulary.",
        "Unless the model was trained that way, use the tokenizer that came with the template, or "
        "add the marker as a special token.",
        chat=of_template.split_marker,
    ),
    Check(
        "end not eos",
        "warning",
        "An answer ends with a token on which generation does not stop.",
        "Add its id to eos_token_id in generation_config.json.",
        chat=of_template.end_is_no_stop_token,
    ),
    Check(
        "mask unknown",
        "warning",
        "Its turns cannot be told apart, so the checks that need them were left out.",
        "Read a few such rows yourself.",
        chat=of_template.turns_unknown,
    ),
    Check(
        "repaired",
        "note",
        "Its shape needs converting before a trainer takes it, and it is counted as converted.",
        chat=of_messages.converted,
    ),
    Check(
        "kto label",
        "note",
        "In KTO's data, this answer is one to avoid. It is counted, and written, as one to learn.",
        "Give such a file to KTO's trainer as it is, or take these rows out first.",
        every=of_ids.undesirable_answer,
    ),
    UNREAD := Check("unread fields", "note", "It has fields that were not read."),
    Check(
        "history rewritten",
        "note",
        "The template rewrites a turn once another follows, so a prefix cache breaks there.",
        chat=dropped.history_rewritten,
    ),
    Check(
        "doubled bos",
        "note",
        "The template writes the bos token, and these ids have it once.",
        "If you encode the text yourself, pass add_special_tokens=False.",
        chat=of_template.bos_added_again,
    ),
    Check(
        "end not eos",
        "note",
        "An answer ends with another token than the eos, and no generation_config.json was loaded.",
        "See that eos_token_id has its id when you generate.",
        chat=of_template.end_not_eos,
    ),
    Check(
        "prompt mismatch",
        "note",
        "The template cannot tell the model that it is its turn.",
        "To generate, have it write the assistant's header if add_generation_prompt is set.",
        chat=of_template.no_generation_prompt,
    ),
    Check(
        "eos unlike trl",
        "note",
        "Its end differs from what TRL would make of the same text.",
        text=of_text.eos_unlike_trl,
    ),
    TRANSFORMERS_DIFFERS := Check(
        "transformers differs",
        "note",
        "A trainer loads the tokenizer through transformers, which may give other ids than these.",
    ),
)
