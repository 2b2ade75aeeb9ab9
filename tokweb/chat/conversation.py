"""Reading a conversation as people paste it: messages, a row of a data set, or a whole request."""

import json
import re
from dataclasses import replace
from typing import Any

from tokweb.chat.errors import ChatError
from tokweb.rows import BadRow, Conversation, Reading, Row, TemplateForm, can_read, fitted, read_row

_EXAMPLE = '[{"role": "user", "content": "Hello"}]'
_AS_A_CHAT = Reading(has_template=True, prompts_are_chats=True)


def read_conversation(text: str) -> Conversation:
    """Read JSON: messages, one message, a row of a data set, or a request with its tools.

    Settings that do not change the prompt, such as `temperature`, are passed over. A template in
    the request is never used. Of a preference, this is the chosen conversation.

    ```python
    read_conversation('{"model": "m", "messages": [{"role": "user", "content": "Hi"}]}').messages
    ```
    """
    try:
        return fitted(conversation_in(read_pasted(text)), TemplateForm())
    except BadRow as error:
        raise ChatError(error.fact) from None


def read_pasted(text: str) -> Row:
    """The row of one conversation in JSON text. It is not yet fitted to any template."""
    return read_request(_parsed(text.removeprefix("\ufeff")))


def read_request(request: Any) -> Row:
    """The same for Python values."""
    if isinstance(request, dict) and ("role" in request or "from" in request):
        request = [request]
    if isinstance(request, list):
        if request and isinstance(request[0], list):
            raise ChatError("this is a list of conversations: give one of them")
        request = {"messages": request}
    if not isinstance(request, dict):
        request = {}
    request = dict(request)
    prompted = request.pop("add_generation_prompt", None)
    if not isinstance(prompted, bool | None):
        raise ChatError('"add_generation_prompt" must be true or false')
    if "input" in request and not can_read(request, None):
        # OpenAI's Responses API has the messages, or one user's text, under this name.
        given = request.pop("input")
        request["messages"] = (
            [{"role": "user", "content": given}] if isinstance(given, str) else given
        )
    try:
        row = read_row(request, _AS_A_CHAT) if can_read(request, None) else None
    except BadRow as error:
        raise ChatError(f"{error.fact}. A conversation is like {_EXAMPLE}") from None
    except RecursionError:
        raise ChatError("the conversation is nested too deeply") from None
    if row is None or not isinstance(conversation := row.samples[0], Conversation):
        raise ChatError(f'the JSON has no "messages": a conversation is like {_EXAMPLE}')
    if not conversation.messages:
        raise ChatError(f"the conversation is empty: it needs one message or more, like {_EXAMPLE}")
    if prompted is not None:
        conversation = replace(conversation, add_generation_prompt=prompted)
    rejected = ("the rejected answer",) * row.is_preference
    return row._replace(samples=[conversation], unread=(*row.unread, *rejected))


def conversation_in(row: Row) -> Conversation:
    """That of a row which `read_request` gave."""
    [conversation] = row.samples
    assert isinstance(conversation, Conversation)
    return conversation


def _parsed(text: str) -> Any:
    if not text.strip():
        raise ChatError(f"there is no conversation: give JSON such as {_EXAMPLE}")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        advice = f"A conversation is like {_EXAMPLE}"
        if error.msg == "Extra data":
            advice = "Give one conversation; a data set of many is for audit"
        elif re.match(r"['“”]|None|True|False", text[error.pos :]):
            advice = "JSON takes straight double quotes, null, true and false: use json.dumps"
        place = f"line {error.lineno}, column {error.colno}"
        raise ChatError(f"the conversation is not JSON ({place}: {error.msg}). {advice}") from None
    except (RecursionError, ValueError):
        raise ChatError("the conversation is nested too deeply, or has an endless number") from None
