"""Putting a conversation into the form that one template takes.

Templates disagree on whether content is a string or a list of parts, and on whether a call's
arguments are an object or its JSON. Given the other form, most write Python's notation, or nothing.
"""

import json
from dataclasses import replace
from typing import Any

from tokweb.results.words import quoted
from tokweb.rows.fields import listed
from tokweb.rows.meaning import REASONING_KEYS, Conversation, Dropped, Message, Repair
from tokweb.rows.turns import TOOL_ROLES, USUAL_ROLES, calls_in

_TEXT_TYPES = ("text", "input_text", "output_text")
_REASONING_TYPES = ("reasoning", "thinking")
_CALL_TYPES = ("tool_call", "tool_use", "function_call")
_TEXT_KEYS = ("text", "value", "content", *REASONING_KEYS)


class TemplateForm:
    """What a template takes. These answers are the usual ones, for when there is no template."""

    def takes_strings(self, role: str) -> bool:
        """False if it writes the text of parts only."""
        return True

    def takes_parts(self, role: str) -> bool:
        """Whether it writes the text of a list of parts."""
        return True

    def takes_object_content(self, role: str) -> bool:
        """Whether it writes content that is an object, such as a tool's result, as JSON."""
        return True

    def takes_object_arguments(self) -> bool:
        """False if it takes a call's arguments only as a string."""
        return True

    def takes_calls_without_content(self) -> bool:
        """False if a message with a call needs content too, if only an empty text."""
        return True

    def knows(self, word: str) -> bool:
        """Whether it looks for this role, or this type of part."""
        return False


def fitted(conversation: Conversation, form: TemplateForm) -> Conversation:
    """The same conversation as the template takes it, with each change among its `repairs`."""
    if all(_is_plain_text(m) and form.takes_strings(m["role"]) for m in conversation.messages):
        return conversation
    turns = [_Fitting(at, message, form) for at, message in enumerate(conversation.messages)]
    return replace(
        conversation,
        messages=[turn.message for turn in turns],
        repairs=(*conversation.repairs, *(repair for turn in turns for repair in turn.repairs)),
        dropped=tuple(item for turn in turns for item in turn.dropped),
        parsed_calls=conversation.parsed_calls | {turn.at for turn in turns if turn.has_parsed},
    )


def _is_plain_text(message: Message) -> bool:
    is_text = isinstance(message.get("content"), str) and "tool_calls" not in message
    return is_text and message["role"] in USUAL_ROLES and message["role"] != "tool"


class _Fitting:
    """One message, fitted as it is made."""

    def __init__(self, at: int, message: Message, form: TemplateForm) -> None:
        self.at, self.message, self._form = at, dict(message), form
        self.repairs: list[Repair] = []
        self.dropped: list[Dropped] = []
        self.has_parsed = False
        if message["role"] in TOOL_ROLES:
            self._fit_tool_role()
        if isinstance(message.get("content"), list | dict):
            self._fit_content()
        content, role = self.message.get("content"), self.message["role"]
        if content and isinstance(content, str) and not form.takes_strings(role):
            self.message["content"] = [{"type": "text", "text": content}]
            self._repair("its text is made a list of parts, since this template takes no string")
        if isinstance(calls := self.message.get("tool_calls"), list) and calls:
            self.message["tool_calls"] = list(map(self._fitted_call, calls))
            if "content" not in message and not form.takes_calls_without_content():
                self.message["content"] = ""
                self._repair("its call is given an empty content, which this template needs")

    def _repair(self, what: str) -> None:
        if (repair := Repair(self.at, what, is_for_the_template=True)) not in self.repairs:
            self.repairs.append(repair)

    def _fit_tool_role(self) -> None:
        given = self.message["role"]
        # Templates that know tools look for "function" as the type of a call, not as a role.
        names = [given] * (given != "function") + [n for n in TOOL_ROLES if n != "function"]
        role = next(filter(self._form.knows, names), "tool")
        if role != given:
            self.message["role"] = role
            self._repair(f"the role {quoted(given)} is read as {quoted(role)}")

    def _fit_content(self) -> None:
        content, role = self.message["content"], self.message["role"]
        parts = [content] if isinstance(content, dict) else content
        if role not in TOOL_ROLES and any(map(_lacks_its_type, parts)):
            parts = [{"type": "text", **part} if _lacks_its_type(part) else part for part in parts]
            self._repair("a part with no type is read as text")
        if _are_parts(parts, role):
            if isinstance(content, dict):
                self._repair("its content is one part, and is read as a list of parts")
            self._fit_parts(parts)
        elif not self._form.takes_object_content(role):
            self.message["content"] = _as_json(content)
            self._repair("its content is written as JSON, since this template takes only text")

    def _fit_parts(self, parts: list[Any]) -> None:
        takes_parts = self._form.takes_parts(self.message["role"])
        kept = [usual for part in parts if (usual := self._usual_part(part, takes_parts))]
        if takes_parts:
            self.message["content"] = kept
            return
        self.message["content"] = "".join(part["text"] for part in kept if part["type"] == "text")
        self._repair("its parts are joined into one text, since this template takes no parts")
        texts = (part for part in kept if part["type"] == "text")
        if others := {k for part in texts for k in part if part[k]} - {"type", "text"}:
            self._repair(f"joining its parts leaves out their {listed(sorted(others))}")
        self.dropped += [Dropped(self.at, p["type"], "", True) for p in kept if p["type"] != "text"]

    def _usual_part(self, part: Any, takes_parts: bool) -> dict[str, Any] | None:
        """The part as templates know it; None if it has moved to another field of the message."""
        if isinstance(part, str):
            self._repair("a string among its parts is read as a part of text")
            return {"type": "text", "text": part}
        kind, text = part["type"], _text_of(part)
        if kind == "text" and isinstance(part.get("text"), str):
            return dict(part)
        if kind in _TEXT_TYPES and text is not None:
            self._repair("a part is read as {'type': 'text', 'text': ...}")
            return {"type": "text", "text": text}
        if takes_parts and self._form.knows(kind) and part.get("value") is None and kind != "text":
            return dict(part)
        if kind in _REASONING_TYPES and text is not None:
            key = next((key for key in REASONING_KEYS if key in self.message), REASONING_KEYS[0])
            self.message[key] = f"{self.message.get(key, '')}{text}"
            self._repair(f"a part of type {quoted(kind)} is read as its {quoted(key)}")
            return None
        if kind in _CALL_TYPES:
            self.has_parsed |= text is not None
            calls = calls_in(f"a part of turn {self.at}", text or _call_in(part))
            self.message["tool_calls"] = [*self.message.get("tool_calls", ()), *calls]
            self._repair(f"a part of type {quoted(kind)} is read as one of its 'tool_calls'")
            return None
        return {**part, "type": "part with no text"} if kind == "text" else dict(part)

    def _fitted_call(self, call: Any) -> Any:
        if not isinstance(call, dict):
            return call
        if isinstance(call.get("function"), dict):
            return {**call, "function": self._fitted_call(call["function"])}
        arguments = call.get("arguments")
        if isinstance(arguments, dict) and not self._form.takes_object_arguments():
            self._repair("a call's arguments are written as JSON, since this template needs that")
            return {**call, "arguments": _as_json(arguments)}
        if isinstance(arguments, str):
            self.has_parsed = True
            parsed = parsed_arguments(arguments)
            if parsed is not None and self._form.takes_object_arguments():
                self._repair("a call's arguments are a string of JSON, and are read as an object")
                return {**call, "arguments": parsed}
        return call


def parsed_arguments(written: str) -> dict[str, Any] | None:
    """The object that a string of JSON holds; None if it holds none. No text is no arguments."""
    try:
        parsed = json.loads(written.strip() or "{}")
    except ValueError:
        return None
    return parsed if isinstance(parsed, dict) else None


def _are_parts(items: list[Any], role: str) -> bool:
    """A tool's result may be any JSON, so there it takes a part of text to make a list parts."""
    typed = [item for item in items if isinstance(item, dict) and isinstance(item.get("type"), str)]
    if len(typed) + sum(isinstance(item, str) for item in items) < len(items):
        return False
    return role not in TOOL_ROLES or any(
        part["type"] in ("image", "image_url") or (part["type"] in _TEXT_TYPES and _text_of(part))
        for part in typed
    )


def _lacks_its_type(part: Any) -> bool:
    return isinstance(part, dict) and part.keys() == {"text"} and isinstance(part["text"], str)


def _text_of(part: dict[str, Any]) -> str | None:
    return next((part[key] for key in _TEXT_KEYS if isinstance(part.get(key), str)), None)


def _call_in(part: dict[str, Any]) -> Any:
    """A call is nested in its part or, in Anthropic's form, is the part itself."""
    for key in ("value", part["type"], "function"):
        if isinstance(part.get(key), dict):
            return part[key]
    function = {"name": part.get("name"), "arguments": part.get("arguments", part.get("input", {}))}
    ids = {"id": part["id"]} if part.get("id") else {}
    return {**ids, "type": "function", "function": function}


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
