"""What an audit asks of a chat template."""

from typing import NamedTuple

import tokweb
from tokweb.data.shapes import Chat
from tokweb.tokenizer import AnyTokenizer, backend


class Refused(Exception):
    """The template cannot render this conversation."""


class Rendered(NamedTuple):
    """A conversation as the model reads it."""

    text: str
    ids: list[int]
    trained: list[int] | None
    """None if the trained part cannot be told."""
    dropped: str | None
    """What the template left out, if anything."""


class Chats:
    """Renders many conversations with one tokenizer and one template."""

    def __init__(self, tok: AnyTokenizer, template: str | None) -> None:
        self._tok, self._template = tok, template
        self.has_template = template is not None or bool(backend(tok).spec.chat_templates)

    def prepare(self) -> None:
        """Raise now whatever would go wrong with every row."""

    def render(self, chat: Chat) -> Rendered:
        """Raises `Refused`."""
        found = tokweb.render_chat(
            self._tok, chat.messages, tools=chat.tools, template=self._template
        )  # type: ignore
        return Rendered(found.text, found.ids, found.trained, None)
