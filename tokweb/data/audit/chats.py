"""What an audit asks of a chat template."""

from typing import NamedTuple

from tokweb.chat import ChatRenderer, MaskError, RenderedChat
from tokweb.chat.template import templates_of
from tokweb.data.shapes import Chat
from tokweb.results.words import quoted
from tokweb.tokenizer import AnyTokenizer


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
        self._renderer = ChatRenderer(tok, template)
        self.has_template = template is not None or bool(templates_of(tok))

    def prepare(self) -> None:
        """Raise now what would go wrong with every row, such as a syntax error."""
        self._renderer.check()

    def render(self, chat: Chat) -> Rendered:
        """Raises `ChatError` if the template refuses the conversation."""
        found = self._renderer.render(chat.messages, tools=chat.tools)
        try:
            trained = found.trained
            if any(turn["role"] == "assistant" for turn in chat.messages[: chat.prompt_turns]):
                pairs = zip(trained, found.token_turns, strict=True)
                trained = [bit if at is None or at >= chat.prompt_turns else 0 for bit, at in pairs]
        except MaskError:
            trained = None
        return Rendered(found.text, found.ids, trained, _first_dropped(found))


def _first_dropped(chat: RenderedChat) -> str | None:
    for turn, field, text, is_whole in chat.dropped:
        role = chat.messages[turn]["role"]
        # Reasoning models leave out the thinking of earlier turns on purpose.
        if field != "reasoning" and (is_whole or role != "assistant"):
            what = f"{'the' if is_whole else 'some'} {field} of turn {turn} ({role})"
            return f"{what} is left out" + f": {quoted(text, 40)}" * bool(text)
    return None
