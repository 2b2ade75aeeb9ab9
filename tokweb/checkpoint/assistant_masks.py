"""`assistant_masks` for a template without generation tags, where transformers gives zeros."""

from collections.abc import Sequence
from typing import Any

from tokweb.chat.errors import MaskError
from tokweb.chat.rendered import RenderedChat
from tokweb.chat.renderer import PreparedChat, locator_for
from tokweb.chat.template import BoundTemplate
from tokweb.encoding import Encoding
from tokweb.rows.meaning import Conversation, Message
from tokweb.rows.turns import means_assistant
from tokweb.tokenizer import bare


def located(
    tok: Any,
    bound: BoundTemplate,
    chats: Sequence[list[Message]],
    add_generation_prompt: bool,
    split_special_tokens: bool | None,
) -> list[RenderedChat]:
    """Each conversation rendered as it is: nothing is repaired, and `weight` counts for nothing."""
    tokenizer = bare(tok)
    splits = tok.split_special_tokens if split_special_tokens is None else split_special_tokens
    tokenizer.encode_special_tokens = bool(splits)
    locator = locator_for(tokenizer, bound)
    found = []
    for messages in chats:
        _check_roles(messages)
        conversation = Conversation(messages, add_generation_prompt=add_generation_prompt)
        chat = RenderedChat(PreparedChat(tokenizer, bound, locator, conversation))
        chat.trained_answers = conversation.answers
        found.append(chat)
    return found


def _check_roles(messages: list[Message]) -> None:
    """An answer under another name would be left out of the mask without a word."""
    for turn, message in enumerate(messages):
        role = message.get("role")
        if not isinstance(role, str) or (role != "assistant" and means_assistant(role)):
            raise MaskError(
                f"the mask cannot be told: turn {turn} has the role {role!r}. Call the answers' "
                'role "assistant", or use tokweb.render_chat, which repairs roles'
            )


def of_rows(
    chats: Sequence[RenderedChat], rows: Sequence[Encoding], truncation_side: str
) -> list[list[int]]:
    """The mask of each chat, cut and padded as its row is."""
    masks = []
    for at, (chat, row) in enumerate(zip(chats, rows, strict=True)):
        try:
            masks.append(_of_row(chat, row, truncation_side))
        except MaskError as error:
            raise error.prefixed(f"conversation {at}") if len(chats) > 1 else error from None
    return masks


def _of_row(chat: RenderedChat, row: Encoding, truncation_side: str) -> list[int]:
    attended = row.attention_mask
    size = sum(attended)
    padding = attended.index(1) if size else 0
    start = len(chat.ids) - size if truncation_side == "left" else 0
    if row.ids[padding : padding + size] != chat.ids[start : start + size]:
        raise MaskError(
            "the mask cannot be told: the tokenizer's class lays this text out in its own way, as "
            "Code Llama does with <FILL_ME>"
        )
    return [0] * padding + chat.trained[start : start + size] + [0] * (len(row) - padding - size)
