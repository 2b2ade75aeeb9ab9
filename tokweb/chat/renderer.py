"""`render_chat`, and what it keeps from one conversation to the next."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

from tokweb.chat.errors import ChatError
from tokweb.chat.locator import Locator
from tokweb.chat.messages import plain, plain_messages, plain_tools
from tokweb.chat.rendered import RenderedChat
from tokweb.chat.template import BoundTemplate, choose_template, compile_template, templates_of
from tokweb.pipeline.pipeline import Pipeline
from tokweb.tokenizer import AnyTokenizer, backend

_REMEMBERED_TEMPLATES = 32
_OWN_VARIABLES = ("messages", "add_generation_prompt")
# A config is valid Jinja too, and would be written whole into every conversation.
_CONFIG = re.compile(r'\s*\{(?=\s*").*"(chat_template|tokenizer_class)"\s*:', re.DOTALL)

_locators: WeakKeyDictionary[Pipeline, dict[str, Locator]] = WeakKeyDictionary()


def render_chat(
    tok: AnyTokenizer,
    messages: Iterable[Any],
    *,
    tools: Iterable[Any] | None = None,
    template: str | None = None,
    add_generation_prompt: bool = False,
    variables: Mapping[str, Any] | None = None,
) -> RenderedChat:
    """What the model reads for a conversation, and which of those tokens it is trained on.

    `template` is Jinja source, or the name of one of the tokenizer's own. `variables` are handed
    to it, such as `enable_thinking` or `documents`.

    ```python
    chat = render_chat(tok, [{"role": "user", "content": "Hi"}], add_generation_prompt=True)
    chat.text, chat.ids, chat.labels, chat.findings
    ```
    """
    renderer = ChatRenderer(tok, template, variables=variables)
    return renderer.render(messages, tools=tools, add_generation_prompt=add_generation_prompt)


class ChatRenderer:
    """`render_chat` for many conversations: the tokenizer is looked over only once."""

    def __init__(
        self,
        tok: AnyTokenizer,
        template: str | None = None,
        *,
        variables: Mapping[str, Any] | None = None,
    ) -> None:
        self._tok = backend(tok)
        self._templates = templates_of(tok)
        self._asked = template
        if isinstance(template, str) and template not in self._templates and "{" not in template:
            names = ", ".join(self._templates) or "none"
            raise ChatError(
                f"{template[:80]!r} is neither Jinja source nor one of this tokenizer's chat "
                f"templates ({names}). To use a file, pass its text"
            )
        if isinstance(template, str) and _CONFIG.match(template):
            raise ChatError(
                "the template is a JSON config, not Jinja source: give the value of its "
                '"chat_template", or load it with its tokenizer'
            )
        for name in _OWN_VARIABLES:
            if name in (variables or ()):
                raise ChatError(f"{name} is an argument of its own, not one of the variables")
        self._variables = {**role_variables(tok), **plain(variables or {})}

    def check(self) -> None:
        """Raise now what every conversation would: that there is no template, or a broken one."""
        compile_template(choose_template(self._templates, self._asked, has_tools=False))

    def render(
        self,
        messages: Iterable[Any],
        *,
        tools: Iterable[Any] | None = None,
        add_generation_prompt: bool = False,
    ) -> RenderedChat:
        conversation = plain_messages(messages)
        if not conversation:
            raise ChatError("the conversation is empty: give it at least one message")
        for turn, message in enumerate(conversation):
            if not isinstance(message.get("role"), str):
                raise ChatError(
                    f'turn {turn} has no "role": a message is like '
                    '{"role": "user", "content": "Hello"}'
                )
        source = choose_template(self._templates, self._asked, tools is not None)
        variables = self._variables
        if tools is not None:
            variables = {**variables, "tools": plain_tools(tools)}
        bound = BoundTemplate(compile_template(source), variables)
        locator = self._locator(bound)
        return RenderedChat(self._tok, bound, locator, conversation, bool(add_generation_prompt))

    def _locator(self, bound: BoundTemplate) -> Locator:
        pipeline = self._tok.pipeline
        known = _locators.setdefault(pipeline, {})
        locator = known.get(bound.template.source)
        if locator is None:
            if len(known) >= _REMEMBERED_TEMPLATES:
                known.clear()
            locator = known[bound.template.source] = Locator(bound.template, pipeline.added.ids)
        return locator


def role_variables(tok: AnyTokenizer) -> dict[str, str]:
    """`bos_token`, `eos_token` and the other named tokens that a template may write."""
    named = getattr(tok, "special_tokens_map", None)
    if named is not None:
        return dict(named)
    inner = backend(tok)
    config = inner.spec.provenance.config
    roles = {role: token.content for role, token in inner.special.items()} | dict(inner.spec.roles)
    return {
        **{k: v for k, v in config.items() if k.endswith("_token") and isinstance(v, str)},
        **{f"{role}_token": token for role, token in roles.items()},
    }
