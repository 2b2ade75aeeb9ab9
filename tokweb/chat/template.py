"""Choosing a template, and giving it a conversation and its variables."""

from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from tokweb.chat.errors import ChatError
from tokweb.rows.meaning import Message
from tokweb.runtime.extras import require
from tokweb.tokenizer import AnyTokenizer, unwrapped

if TYPE_CHECKING:
    from tokweb.chat.sandbox import Template


def templates_of(tok: AnyTokenizer) -> Mapping[str, str]:
    """An AutoTokenizer's `chat_template` may have been assigned since it was loaded."""
    own = getattr(tok, "chat_template", unwrapped(tok).spec.chat_templates)
    return {"default": own} if isinstance(own, str) else own or {}


def choose_template(templates: Mapping[str, str], asked: str | None, has_tools: bool) -> str:
    """The source to render: `asked` is a name in `templates`, or a source itself."""
    if asked is not None:
        if not isinstance(asked, str):
            raise TypeError(f"a chat template is a str, not {type(asked).__name__}")
        return templates.get(asked, asked)
    if has_tools and "tool_use" in templates:
        return templates["tool_use"]
    if "default" in templates:
        return templates["default"]
    if templates:
        raise ChatError(
            f"this tokenizer has no default chat template: name one of {', '.join(templates)}"
        )
    raise ChatError("this tokenizer has no chat template", remedy="template")


@lru_cache(maxsize=32)
def compile_template(source: str) -> "Template":
    require("jinja2", "a chat template", "jinja2>=3.1.6")
    from tokweb.chat.sandbox import Template

    return Template(source)


class BoundTemplate:
    """A template with everything but the messages filled in.

    Its clock stands still, so that two renderings differ only where their messages do.
    """

    def __init__(
        self,
        template: "Template",
        variables: Mapping[str, Any],
        times: dict[str, str] | None = None,
    ) -> None:
        self.template = template
        self.variables = variables
        self.times = {} if times is None else times
        """What `strftime_now` has answered, by format."""

    def context(self, messages: list[Message], add_generation_prompt: bool) -> dict[str, Any]:
        times = self.times
        return {
            "strftime_now": lambda format: times.setdefault(
                format, datetime.now().strftime(format)
            ),
            "tools": None,
            "documents": None,
            **self.variables,
            "messages": messages,
            "add_generation_prompt": add_generation_prompt,
        }

    def render(self, messages: list[Message], add_generation_prompt: bool = False) -> str:
        return self.template.render(self.context(messages, add_generation_prompt))
