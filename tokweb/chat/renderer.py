"""Choosing and setting up the template for each of many conversations."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from tokweb.chat.blame import PLAIN_CHAT
from tokweb.chat.errors import ChatError, TemplateError
from tokweb.chat.form import ProbedForm
from tokweb.chat.locator import Locator
from tokweb.chat.messages import plain
from tokweb.chat.template import BoundTemplate, choose_template, compile_template, templates_of
from tokweb.pipeline.pipeline import Pipeline
from tokweb.rows import Conversation, fitted
from tokweb.tokenizer import AnyTokenizer, Tokenizer, bare, unwrapped

_REMEMBERED_TEMPLATES = 32
_OWN_VARIABLES = ("messages", "add_generation_prompt")
# A config is valid Jinja too, and would be written whole into every conversation.
_CONFIG = re.compile(r'\s*\{(?=\s*").*"(chat_template|tokenizer_class)"\s*:', re.DOTALL)

_locators: WeakKeyDictionary[Pipeline, dict[str, Locator]] = WeakKeyDictionary()


class PreparedChat(NamedTuple):
    """A conversation in the form that its template takes, with all that rendering it needs."""

    tokenizer: Tokenizer
    bound: BoundTemplate
    locator: Locator
    conversation: Conversation


class ChatRenderer:
    """A tokenizer's templates, as they are now: its later settings change nothing here.

    `template` is Jinja source, or the name of one of the tokenizer's own. `variables` override
    those that a conversation brings.
    """

    def __init__(
        self,
        tok: AnyTokenizer,
        template: str | None = None,
        *,
        variables: Mapping[str, Any] | None = None,
    ) -> None:
        self.tokenizer = bare(tok)
        # An AutoTokenizer hands this setting to its backend only within a call.
        splits = getattr(tok, "split_special_tokens", self.tokenizer.encode_special_tokens)
        self.tokenizer.encode_special_tokens = bool(splits)
        self.named_tokens = role_variables(tok)
        self._templates = dict(templates_of(tok))
        self._asked = template
        self.has_template = template is not None or bool(self._templates)
        self._forms: dict[tuple[str, bool], ProbedForm] = {}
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
        self._variables = plain(variables or {})
        _refuse_own_variables(self._variables)

    def check(self) -> None:
        """Raise now what every conversation would: that there is no template, or a broken one."""
        template = compile_template(self.source(has_tools="default" not in self._templates))
        try:
            BoundTemplate(template, self.named_tokens | self._variables).render(PLAIN_CHAT)
        except TemplateError as error:
            # It may rightly refuse this conversation, but not run away with it.
            if error.is_past_a_limit:
                raise

    def source(self, has_tools: bool) -> str:
        """The template for a conversation with tools, or for one without."""
        return choose_template(self._templates, self._asked, has_tools)

    def prepare(self, conversation: Conversation) -> PreparedChat:
        """Choose the conversation's template, and repair what that template would misread."""
        if not conversation.messages:
            raise ChatError("the conversation is empty: give it at least one message")
        if self._variables:
            conversation = replace(conversation, variables=conversation.variables | self._variables)
        _refuse_own_variables(conversation.variables)
        variables = {**self.named_tokens, **plain(conversation.variables)}
        if variables.get("continue_final_message") and conversation.add_generation_prompt:
            raise ChatError("continue_final_message and add_generation_prompt exclude each other")
        if conversation.tools is not None:
            variables["tools"] = plain(conversation.tools)
        has_tools = variables.get("tools") is not None
        template = compile_template(self.source(has_tools))
        if (key := (template.source, has_tools)) not in self._forms:
            self._forms[key] = ProbedForm(BoundTemplate(template, self.named_tokens), has_tools)
        bound = BoundTemplate(template, variables)
        conversation = fitted(conversation, self._forms[key])
        return PreparedChat(self.tokenizer, bound, locator_for(self.tokenizer, bound), conversation)


def locator_for(tok: Tokenizer, bound: BoundTemplate) -> Locator:
    """One for each template and vocabulary, so that what it learns serves later calls too."""
    pipeline = tok.pipeline
    known = _locators.setdefault(pipeline, {})
    locator = known.get(bound.template.source)
    if locator is None:
        if len(known) >= _REMEMBERED_TEMPLATES:
            known.clear()
        locator = known[bound.template.source] = Locator(bound.template, pipeline.added.ids)
    return locator


def _refuse_own_variables(variables: Mapping[str, Any]) -> None:
    for name in _OWN_VARIABLES:
        if name in variables:
            raise ChatError(f"{name} is an argument of its own, not one of the variables")


def role_variables(tok: AnyTokenizer) -> dict[str, str]:
    """`bos_token`, `eos_token` and the other named tokens that a template may write."""
    named = getattr(tok, "special_tokens_map", None)
    if named is not None:
        return dict(named)
    inner = unwrapped(tok)
    config = inner.spec.provenance.config
    roles = {role: token.content for role, token in inner.special.items()} | dict(inner.spec.roles)
    return {
        **{k: v for k, v in config.items() if k.endswith("_token") and isinstance(v, str)},
        **{f"{role}_token": token for role, token in roles.items()},
    }
