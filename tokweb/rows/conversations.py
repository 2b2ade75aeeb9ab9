"""A conversation from its turns, with the fields beside them: system, tools and variables."""

from collections.abc import Sequence
from typing import Any

from tokweb.pipeline.prefixes import shared_length
from tokweb.results.words import quoted
from tokweb.rows.fields import Fields
from tokweb.rows.meaning import Conversation, Repair
from tokweb.rows.turns import ReadTurn, as_function, read_turns, turn_of
from tokweb.rows.values import BadRow, as_list, as_object, as_text, deeply_from_frame, kind_of

_SYSTEM_FIELDS = ("system", "system_prompt", "instructions")
_VARIABLE_FIELDS = ("documents", "reasoning_effort", "continue_final_message")
FIELDS_BESIDE = frozenset(
    {*_SYSTEM_FIELDS, *_VARIABLE_FIELDS, "tools", "functions", "chat_template_kwargs"}
)


def turns_in(fields: Fields, name: str) -> list[ReadTurn]:
    """The messages in a field. A trainer takes only a list, under a name in lower case."""
    value = fields.take(name)
    fields.is_converted |= not isinstance(value, list) or fields.spellings[name] != name
    return read_turns(name, [value] if isinstance(value, dict) and "0" not in value else value)


def text_or_turns(fields: Fields, name: str) -> str | list[ReadTurn]:
    """A field that may hold either."""
    value = fields.take(name)
    if isinstance(value, list | dict):
        return turns_in(fields, name)
    if isinstance(value, str) and value.startswith("[{"):
        try:
            turns = read_turns(name, value)
        except BadRow:
            return value  # It is text that only starts as a conversation would.
        fields.is_converted = True
        return turns
    return as_text(name, value)


def shared_turns(first: Sequence[ReadTurn], second: Sequence[ReadTurn]) -> int:
    """How many messages both start with."""
    return shared_length([turn.message for turn in first], [turn.message for turn in second])


def conversation_of(fields: Fields, turns: list[ReadTurn], prompt_turns: int = 0) -> Conversation:
    """`prompt_turns` counts among `turns`, before any system message is put ahead of them."""
    repairs: list[Repair] = []
    tools, variables, prompted = None, {}, None
    if not FIELDS_BESIDE.isdisjoint(fields.spellings):
        opening = _system_turn(fields, turns)
        turns, prompt_turns = opening + turns, prompt_turns and prompt_turns + len(opening)
        variables = _variables(fields, repairs)
        prompted = variables.pop("add_generation_prompt", None)
        tools = _tools(fields, variables.pop("tools", None), repairs)
    repairs += [Repair(at, what) for at, turn in enumerate(turns) for what in turn.repairs]
    return Conversation(
        [turn.message for turn in turns],
        tools,
        variables,
        None if prompted is None else bool(prompted),
        prompt_turns,
        tuple(repairs),
        parsed_calls=frozenset(at for at, turn in enumerate(turns) if turn.has_parsed_calls),
    )


def _system_turn(fields: Fields, turns: list[ReadTurn]) -> list[ReadTurn]:
    name = next(filter(fields.has, _SYSTEM_FIELDS), None)
    if name is None or not turns:
        return []
    first = turns[0].message
    if first["role"] == "system":
        # A second system prompt is left among the fields that were not read.
        if fields.peek(name) == first.get("content"):
            fields.take(name)
        return []
    value = deeply_from_frame(fields.take(name))
    message = turn_of("system", value if isinstance(value, list) else as_text(name, value)).message
    return [ReadTurn(message, (f"the field {quoted(name)} is read as a system message",))]


def _variables(fields: Fields, repairs: list[Repair]) -> dict[str, Any]:
    variables = {}
    for name in filter(fields.has, _VARIABLE_FIELDS):
        if value := deeply_from_frame(fields.take(name)):
            variables[name] = value
            repairs.append(Repair(None, f"the field {quoted(name)} is given to the template"))
    return variables | as_object("chat_template_kwargs", fields.take("chat_template_kwargs"))


def _tools(fields: Fields, among_variables: Any, repairs: list[Repair]) -> list[Any] | None:
    given = fields.take("tools") if among_variables is None else among_variables
    tools = as_list("tools", deeply_from_frame(given))
    if fields.is_converted:
        tools = list(map(as_function, tools))
    if functions := as_list("functions", deeply_from_frame(fields.take("functions"))):
        tools += map(as_function, functions)
        repairs.append(Repair(None, "the field 'functions' is read as 'tools'"))
    for at, tool in enumerate(tools):
        if not isinstance(tool, dict):
            raise BadRow(f"tools[{at}] is {kind_of(tool)}, not a JSON schema")
    return tools or None
