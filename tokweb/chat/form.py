"""Which forms of a message a template takes, learned by trying each on it."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from tokweb.chat.errors import TemplateError
from tokweb.chat.skeleton import placeholder, render_skeleton
from tokweb.chat.template import BoundTemplate
from tokweb.rows import Message, TemplateForm
from tokweb.rows.turns import TOOL_ROLES

_WORD = placeholder(0)
_PARAMETERS = {"type": "object", "properties": {"key": {"type": "string", "description": "A key."}}}
_FUNCTION = {"name": "look", "description": "Look.", "parameters": {**_PARAMETERS, "required": []}}
_QUESTION = {"role": "user", "content": "Well?"}
_ANSWER = {"role": "assistant", "content": "Yes."}


class ProbedForm(TemplateForm):
    """A form counts as taken unless the template fails on it and does better with the other."""

    def __init__(self, bound: BoundTemplate, has_tools: bool) -> None:
        tools = {"tools": [{"type": "function", "function": _FUNCTION}]} if has_tools else {}
        self._bound = BoundTemplate(bound.template, {**bound.variables, **tools})
        self._writes_content: Callable[[str, str], bool] = cache(self._try_content)

    def takes_strings(self, role: str) -> bool:
        return self._takes("string", role, otherwise="parts")

    def takes_parts(self, role: str) -> bool:
        return self._takes("parts", role)

    def takes_object_content(self, role: str) -> bool:
        return self._takes("object", role)

    def takes_object_arguments(self) -> bool:
        return self._takes_object_arguments

    def takes_calls_without_content(self) -> bool:
        return self._takes_calls_without_content

    def knows(self, word: str) -> bool:
        return word in self._bound.template.sought

    def _takes(self, form: str, role: str, otherwise: str = "string") -> bool:
        role = role if role in ("system", "developer", "assistant", *TOOL_ROLES) else "user"
        return self._writes_content(form, role) or not self._writes_content(otherwise, role)

    def _try_content(self, form: str, role: str) -> bool:
        forms = {
            "string": _WORD,
            "object": {"k": _WORD},
            "parts": [{"type": "text", "text": _WORD}],
        }
        message = {"role": role, "content": forms[form]}
        if role in TOOL_ROLES:
            message |= {"name": "look", "tool_call_id": "call12345"}
            messages = [_QUESTION, self._usual_call, message, _ANSWER]
        else:
            before = [_QUESTION] * (role == "assistant")
            after = {"user": [], "assistant": []}.get(role, [_QUESTION])
            messages = [*before, message, *after]
        text = self._rendered(messages) or ""
        # A template that knows nothing of a form prints it whole, as JSON or in Python's notation.
        printed = ("'text':", '"text":', "'k':") if form != "string" else ()
        return _WORD in text and not any(sign in text for sign in printed)

    @cached_property
    def _takes_object_arguments(self) -> bool:
        as_object = self._rendered([_QUESTION, _call({"key": _WORD}, content="")]) or ""
        if _WORD in as_object and "{'key':" not in as_object:
            return True
        written = f'{{"key": "{_WORD}"}}'
        return written not in (self._rendered([_QUESTION, _call(written, content="")]) or "")

    @cached_property
    def _takes_calls_without_content(self) -> bool:
        without = {key: value for key, value in self._usual_call.items() if key != "content"}
        if self._rendered([_QUESTION, without]) is not None:
            return True
        return self._rendered([_QUESTION, self._usual_call]) is None

    @property
    def _usual_call(self) -> Message:
        return _call({"key": "a"} if self._takes_object_arguments else '{"key": "a"}', content="")

    def _rendered(self, messages: list[Message]) -> str | None:
        try:
            return render_skeleton(self._bound, messages)
        except TemplateError:
            return None


def _call(arguments: Any, content: str) -> Message:
    function = {"name": "look", "arguments": arguments}
    call = {"id": "call12345", "type": "function", "function": function}
    return {"role": "assistant", "content": content, "tool_calls": [call]}
