"""The one form of a conversation that the page's messages editor can show.

It is a list of messages with a role each, alone or under "messages". The editor changes that JSON
in place, so whatever else is in it stays.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tokweb.chat import ChatError, read_conversation
from tokweb.page.session import Session

# The reader respells the values of these keys, which say what a turn or a part is.
_LABELS = ("role", "from", "type")


def is_plain(session: Session, *, conversation: str) -> bool:
    """Whether the turns that are read are just those under "messages", whatever is beside them."""
    try:
        turns = read_conversation(conversation).messages
    except ChatError:
        return False
    listed = _as_request(conversation).get("messages")
    if not isinstance(listed, list) or len(listed) != len(turns):
        return False
    return all(isinstance(each, dict) and isinstance(each.get("role"), str) for each in listed)


def rewrite(session: Session, *, conversation: str) -> str:
    """The conversation in the plain form, with all that the reader passed over still in it."""
    as_read = read_conversation(conversation).to_json()
    given, plain = _as_request(conversation), _as_request(as_read)
    if _are_turns([given]):
        given = {"messages": [given]}
    _keep_keys_of_turns(given, plain["messages"])
    plain |= _unread_fields(given, plain, as_read)
    rewritten = _written(plain if len(plain) > 1 else plain["messages"])
    if not _holds(plain, given) or not is_plain(session, conversation=rewritten):
        raise ChatError(
            "The messages editor has no place for all that this conversation holds, "
            "so it stays as JSON."
        )
    return rewritten


def _keep_keys_of_turns(given: dict[str, Any], messages: list[dict[str, Any]]) -> None:
    """Such as `weight`. Turns are matched from the end, as the reader may add one at the start."""
    for turns in filter(_are_turns, given.values()):
        for turn, message in zip(reversed(turns), reversed(messages), strict=False):
            if not _holds(message, turn.get("content", turn.get("value"))):
                break
            for key, value in turn.items():
                was_moved = isinstance(value, dict) and value and _holds(message, value)
                if key not in (*_LABELS, "value") and not was_moved:
                    message.setdefault(key, value)


def _are_turns(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(each, dict) and ("role" in each or "from" in each) for each in value
    )


def _unread_fields(given: dict[str, Any], plain: dict[str, Any], as_read: str) -> dict[str, Any]:
    """Those without which it reads the same, and those whose text is not in `plain`."""

    def makes_no_difference(field: str) -> bool:
        without = {key: value for key, value in given.items() if key != field}
        with suppress(ChatError):
            return read_conversation(json.dumps(without)).to_json() == as_read
        return False

    return {
        key: value
        for key, value in given.items()
        if key not in plain and (makes_no_difference(key) or not _holds(plain, value))
    }


def _holds(whole: Any, part: Any) -> bool:
    """Whether every line of text in `part` is somewhere in `whole`."""
    return set(_lines_in(part)) <= set(_lines_in(whole))


def _lines_in(value: Any) -> Iterator[str]:
    """By lines, as the reader joins some fields; and JSON in a string is opened, as it does too."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, str):
        yield from filter(None, map(str.strip, value.splitlines()))
    elif isinstance(value, dict):
        yield from _lines_in([part for key, part in value.items() if key not in _LABELS])
    elif isinstance(value, list):
        for part in value:
            yield from _lines_in(part)


def _as_request(conversation: str) -> dict[str, Any]:
    parsed = json.loads(conversation.removeprefix("\ufeff"))
    return parsed if isinstance(parsed, dict) else {"messages": parsed}


def _written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


REQUESTS = (is_plain, rewrite)
