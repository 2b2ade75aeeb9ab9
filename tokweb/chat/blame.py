"""Finding the turn that a template refuses, and what to change about it."""

from bisect import bisect_left

from tokweb.chat.errors import TemplateError
from tokweb.chat.template import BoundTemplate
from tokweb.results.words import escaped
from tokweb.rows import Message
from tokweb.rows.turns import TOOL_ROLES, USUAL_ROLES

PLAIN_CHAT = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]


def blame_a_turn(error: TemplateError, bound: BoundTemplate, messages: list[Message]) -> None:
    """Set the error's `turn` and `advice`, unless it is the template's own fault."""

    def fails_alike(bound: BoundTemplate, messages: list[Message]) -> bool:
        try:
            bound.render(messages)
        except TemplateError as other:
            return (other.cause, other.line) == (error.cause, error.line)
        return False

    if error.is_past_a_limit:
        return  # Each try would take as long again.
    if fails_alike(bound, PLAIN_CHAT):
        if bound.variables.get("tools"):
            without = BoundTemplate(bound.template, {**bound.variables, "tools": None})
            if not fails_alike(without, PLAIN_CHAT):
                error.advice = (
                    'It refuses the tools: give each as {"type": "function", "function": {...}} '
                    "with a name, a description and parameters, or use another template."
                )
        return
    turns = range(len(messages))
    turn = bisect_left(turns, True, key=lambda last: fails_alike(bound, messages[: last + 1]))
    if turn < len(messages):
        error.turn = turn
        role = escaped(messages[turn]["role"])
        error.advice = f"It refuses turn {turn} ({role}): {_change(messages, turn)}."


def _change(messages: list[Message], turn: int) -> str:
    message = messages[turn]
    role, before = message["role"], messages[turn - 1]["role"] if turn else None
    if role in ("system", "developer"):
        return "move its text into the first user's turn" + ", or to the start" * (turn > 0)
    if role in TOOL_ROLES:
        has_its_call = before in TOOL_ROLES or (turn and messages[turn - 1].get("tool_calls"))
        return "use a template that knows tools" if has_its_call else "put it after its call"
    if role not in USUAL_ROLES:
        return "give it one of the roles system, user and assistant"
    if role == before:
        return "join it to the turn before, which has the same role"
    if role == "assistant" and before in (None, "system"):
        return "put a user's turn ahead of it"
    if isinstance(calls := message.get("tool_calls"), list) and calls:
        if len(calls) > 1:
            return "give each of its calls a turn of its own, or use another template"
        return "check its call's name, id and arguments, or use a template that knows tools"
    if not isinstance(message.get("content"), str):
        return "give it a content that is text"
    return "change or remove that turn, or use another template"
