"""`continue_final_message`: a text that stops inside the last message."""

from tokweb.chat.errors import ChatError
from tokweb.chat.messages import plain
from tokweb.chat.template import BoundTemplate
from tokweb.rows.meaning import REASONING_KEYS, Message

# What transformers appends to find the end of the final message. A template may measure it.
_CONTINUATION = "CONTINUE_FINAL_MESSAGE_TAG"


def left_open(bound: BoundTemplate, messages: list[Message], field: bool | str) -> str:
    """The text up to the end of the final message's `field`, for the model to go on from."""
    field = field if isinstance(field, str) else "content"
    final = plain(messages[-1]) if messages else {}
    value = final.get(field)
    if isinstance(value, (list, tuple)):
        ends = [(part, "text") for part in value if isinstance(part, dict) and "text" in part][-1:]
    else:
        keys = REASONING_KEYS if field in REASONING_KEYS else (field,)
        ends = [(final, key) for key in keys if value is not None and final.get(key) == value]
    if not ends or not isinstance(ends[0][0][ends[0][1]], str):
        raise ChatError(f"continue_final_message: the final message has no text in {field!r}")
    written = ends[0][0][ends[0][1]]
    for holder, key in ends:
        holder[key] += f"{_CONTINUATION} "
    text = bound.render([*messages[:-1], final])
    start, found, rest = text.rpartition(_CONTINUATION)
    if not found or written.strip() not in text:
        raise ChatError(
            f"continue_final_message: the template leaves out the final message's {field!r}, or "
            "part of it, so there is no place to go on from"
        )
    # A template that trimmed the space after the tag would have trimmed the message too.
    return start if rest.startswith(" ") else start.rstrip()
