"""Check my ids in Chat mode: the reasons that lie in the conversation, and not in the tokenizer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from tokweb.chat import ChatError, RenderedChat
from tokweb.chat.conversation import conversation_in, read_pasted
from tokweb.encoding import IGNORED_LABEL
from tokweb.errors import DecodeError, EncodeError
from tokweb.page.batch import batch_of
from tokweb.page.conversation import rendered
from tokweb.page.session import Session
from tokweb.results.words import counted

Cause = tuple[str, str]
"""A name, and what the other runtime did."""

_OWN_TEMPLATE = ("another template", "It uses the tokenizer’s own chat template, and not yours.")


def rendering_causes(session: Session, chat: RenderedChat, given: list[int]) -> list[Cause]:
    """The changes to the rendering that give these ids; none if no such change does."""
    conversation = conversation_in(read_pasted(session.inputs.conversation))
    for causes, prompted, template in _renderings(chat, session.inputs.template):
        changed = replace(conversation, add_generation_prompt=prompted).to_json()
        with suppress(ChatError, EncodeError):
            other = rendered(
                session.tokenizer(), replace(session.inputs, conversation=changed), template
            )
            if (
                batch_of(session).tokenizer.encode(other.text, add_special_tokens=False).ids
                == given
            ):
                return causes
    return []


def _renderings(
    chat: RenderedChat, template: str | None
) -> Iterator[tuple[list[Cause], bool, str | None]]:
    prompted = chat.add_generation_prompt
    does = "leaves out" if prompted else "adds"
    prompt = ("generation prompt", f"It {does} the header of the assistant’s next turn.")
    yield [prompt], not prompted, template
    if template is not None:
        yield [_OWN_TEMPLATE], prompted, None
        yield [_OWN_TEMPLATE, prompt], not prompted, None


def mask_cause(ids: list[int], labels: list[int], given: list[int]) -> Cause:
    """How pasted labels differ from the page's. They must be labels of the same ids."""
    pairs = zip(ids, given, strict=False)
    if len(given) != len(ids) or any(label not in (id, IGNORED_LABEL) for id, label in pairs):
        raise DecodeError(
            "These labels do not line up with the ids on this page. They must not be shifted. "
            "To see where the tokens part, paste their input_ids."
        )
    differing = [ours for ours, theirs in zip(labels, given, strict=True) if ours != theirs]
    more = differing.count(IGNORED_LABEL)
    ways = {
        "trains on {} that this page leaves out": more,
        "leaves out {} that this page trains on": len(differing) - more,
    }
    said = [way.format(counted(count, "token")) for way, count in ways.items() if count]
    return "another mask", f"It {', and '.join(said)}."
