"""`render_chat`: one conversation, rendered and checked."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

from tokweb.chat import ChatError, ChatRenderer, MaskError, RenderedChat
from tokweb.chat.conversation import conversation_in, read_request
from tokweb.chat.messages import plain_copies, plain_tools
from tokweb.chat.renderer import PreparedChat, locator_for
from tokweb.chat.template import BoundTemplate, compile_template
from tokweb.checks.checker import checked, named_turns
from tokweb.checks.encoder import chat_sequence
from tokweb.checks.landmarks import Landmarks
from tokweb.checks.options import RowOptions
from tokweb.checks.table import CHECKS, Check
from tokweb.results import Finding, Result, Where
from tokweb.results.words import counted, printable_lines
from tokweb.rows import BadRow, Conversation, Message, Row
from tokweb.tokenizer import AnyTokenizer, Tokenizer


def render_chat(
    tok: AnyTokenizer,
    messages: Iterable[Any],
    *,
    tools: Iterable[Any] | None = None,
    template: str | None = None,
    add_generation_prompt: bool = False,
    variables: Mapping[str, Any] | None = None,
) -> "CheckedChat":
    """What the model reads for a conversation, and which of those tokens it is trained on.

    `template` is Jinja source, or the name of one of the tokenizer's own. `variables` are handed
    to it, such as `enable_thinking` or `documents`. What the template would misread, such as the
    role `User`, is repaired, and a finding says so.

    ```python
    chat = render_chat(tok, [{"role": "user", "content": "Hi"}], add_generation_prompt=True)
    chat.text, chat.ids, chat.labels, chat.findings
    ```
    """
    renderer = ChatRenderer(tok, template, variables=variables)
    row = read_request({"messages": plain_copies(messages), "tools": plain_tools(tools)})
    return render_row(renderer, row, bool(add_generation_prompt))


def render_row(renderer: ChatRenderer, row: Row, add_generation_prompt: bool) -> "CheckedChat":
    """`render_chat` for the row of one conversation."""
    conversation = replace(conversation_in(row), add_generation_prompt=add_generation_prompt)
    try:
        return CheckedChat(renderer.prepare(conversation), row)
    except BadRow as error:
        raise ChatError(error.fact) from None


class CheckedChat(RenderedChat, Result):
    """The result of `render_chat`. Its findings are worked out when they are first read."""

    def __init__(self, prepared: PreparedChat, row: Row) -> None:
        super().__init__(prepared)
        self._row = row

    @property
    def findings(self) -> list[Finding]:
        """The errors and the warnings. With none, the chat is sound."""
        return [finding for finding in self._found if finding.severity != "note"]

    @property
    def notes(self) -> list[Finding]:
        """What is worth knowing, though nothing is wrong."""
        return [finding for finding in self._found if finding.severity == "note"]

    @cached_property
    def _found(self) -> list[Finding]:
        landmarks = Landmarks(self.tokenizer, self.bound.variables)
        sequence = chat_sequence(self._row, landmarks, RowOptions(), self, is_for_training=False)
        turns: dict[tuple[Check, str, str], set[int | None]] = {}
        for check, fault, _ in checked(self._row, [sequence]).sightings:
            turns.setdefault((check, fault.detail, fault.advice), set()).add(fault.turn)
        found = []
        for check, detail, advice in sorted(turns, key=lambda key: CHECKS.index(key[0])):
            where = Where(tuple(sorted(t for t in turns[check, detail, advice] if t is not None)))
            place = f"{named_turns(self.messages, where.turns)}: " if where.turns else ""
            message = f"{place}{detail}. {check.meaning}"
            found.append(
                Finding(
                    check.name_in_a_chat, check.severity, message, advice or check.advice, where
                )
            )
        return found

    def to_dict(self) -> dict[str, Any]:
        """Everything, as JSON values. What cannot be told is None."""
        result: dict[str, Any] = {"text": self.text, "ids": self.ids}
        result |= dict.fromkeys(("trained", "labels", "turns"))
        with suppress(MaskError):
            result |= {"trained": self.trained, "labels": self.labels}
            result["turns"] = list(map(asdict, self.turns))
        for key, found in (("findings", self.findings), ("notes", self.notes)):
            result[key] = [{**f.to_dict(), "turns": f.turns, "turn": f.turn} for f in found]
        return result

    def summary(self) -> str:
        """The turns, the tokens and the trained tokens."""
        counts = f"{counted(len(self.messages), 'turn')}, {counted(len(self.ids), 'token')}"
        try:
            return f"{counts}, {sum(self.trained):,} trained"
        except MaskError:
            return f"{counts}, mask unknown"

    def __repr__(self) -> str:
        text = self.text
        with suppress(MaskError):
            text = self.marked_text()
        found = (f"{finding.severity}: {finding}" for finding in self._found)
        return printable_lines("\n".join([f"Chat: {self.summary()}", text, *found]))

    def __reduce__(self) -> tuple[Any, ...]:
        # A compiled template does not pickle, so the text is rendered again, with the same clock.
        template = (self.bound.template.source, self.bound.variables, self.bound.times)
        return _from_pickle, (self.tokenizer, *template, self.conversation, self._row)


def _from_pickle(
    tok: Tokenizer,
    source: str,
    variables: dict[str, Any],
    times: dict[str, str],
    conversation: Conversation,
    row: Row,
) -> CheckedChat:
    bound = BoundTemplate(compile_template(source), variables, times)
    return CheckedChat(PreparedChat(tok, bound, locator_for(tok, bound), conversation), row)


def from_first_pickle(
    tok: Tokenizer,
    source: str,
    variables: dict[str, Any],
    times: dict[str, str],
    messages: list[Message],
    prompted: bool,
) -> CheckedChat:
    """A chat that was pickled with bare messages. Unrepaired, they give the same text."""
    conversation = Conversation(messages, variables.get("tools"), add_generation_prompt=prompted)
    return _from_pickle(
        tok, source, variables, times, conversation, Row("messages", [conversation])
    )
