"""Rows that hold a prompt and its answer, or a chosen and a rejected one."""

from tokweb.pipeline.prefixes import shared_length
from tokweb.rows.conversations import conversation_of, shared_turns, text_or_turns, turns_in
from tokweb.rows.fields import Fields
from tokweb.rows.meaning import Sample, Text, strings_in
from tokweb.rows.turns import ReadTurn, read_turns, turn_of
from tokweb.rows.values import BadRow, as_list, as_object, as_text, deeply_from_frame

TextOrTurns = str | list[ReadTurn]


def completion(fields: Fields, as_chat: bool) -> list[Sample]:
    """`prompt` and `completion`. Two strings are a conversation only with `as_chat`."""
    return _answered(fields, "prompt", [text_or_turns(fields, "completion")], as_chat)


def preference(fields: Fields, names: tuple[str, str], as_chat: bool) -> list[Sample]:
    """The answers under `names`, after whichever field holds their prompt, if any does."""
    answers = [text_or_turns(fields, name) for name in names]
    return _answered(fields, _prompt_field(fields), answers, as_chat)


def openai_preference(fields: Fields) -> list[Sample]:
    """`input` holds the messages and the tools, as a request does."""
    request = Fields(as_object("input", fields.take("input")))
    request.is_converted = fields.is_converted = True
    prompt = read_turns("input.messages", request.take("messages"))
    answers = (turns_in(fields, name) for name in ("preferred_output", "non_preferred_output"))
    samples: list[Sample] = [conversation_of(request, prompt + a, len(prompt)) for a in answers]
    fields.unread_inside += [f"input.{name}" for name in request.unread()]
    return samples


def alpaca(fields: Fields, as_chat: bool) -> list[Sample]:
    """With no chat template, the texts are joined with blank lines between them."""
    fields.is_converted = True
    turns = [
        *_alpaca_prompt(fields),
        turn_of("assistant", as_text("output", fields.take("output"))),
    ]
    if as_chat:
        return [conversation_of(fields, turns)]
    return [Text(turns[-1].message["content"], _joined(fields, turns[:-1], "\n\n"))]


def columns(fields: Fields) -> list[Sample]:
    """A table with a column for each role."""
    fields.is_converted = True
    turns = [turn_of(role, as_text(role, fields.take(role))) for role in ("user", "assistant")]
    return [conversation_of(fields, turns)]


def _prompt_field(fields: Fields) -> str | None:
    if fields.has("prompt"):
        return "prompt"
    for name in filter(fields.has, ("messages", "conversations")):
        turns = read_turns(name, fields.peek(name))
        # One that ends with an answer is a copy of the chosen conversation.
        if turns and turns[-1].message["role"] != "assistant":
            return name
    otherwise = "prompt" if fields.peek("prompt") == "" else None
    return next(filter(fields.has, ("instruction", "input", "question")), otherwise)


def _alpaca_prompt(fields: Fields) -> list[ReadTurn]:
    turns = []
    for at, pair in enumerate(as_list("history", deeply_from_frame(fields.take("history")))):
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise BadRow(f"history[{at}] is not a pair of a question and its answer")
        question, answer = (as_text(f"history[{at}]", text) for text in pair)
        turns += [turn_of("user", question), turn_of("assistant", answer)]
    texts = (as_text(name, fields.take(name)) for name in ("instruction", "input"))
    return [*turns, turn_of("user", "\n\n".join(filter(None, texts)))]


def _joined(fields: Fields, turns: list[ReadTurn], end: str) -> str:
    texts = [as_text("system", fields.take("system")), *(t.message["content"] for t in turns)]
    prompt = "\n\n".join(filter(None, texts))
    return prompt and prompt + end


def _answered(
    fields: Fields, prompt_field: str | None, answers: list[TextOrTurns], as_chat: bool
) -> list[Sample]:
    texts = [answer for answer in answers if isinstance(answer, str)]
    is_text = len(texts) == len(answers) and not (as_chat and prompt_field)
    fields.is_converted |= prompt_field not in ("prompt", None)
    prompt: TextOrTurns = ""
    if prompt_field in ("instruction", "input"):
        prompt = _alpaca_prompt(fields)
        if is_text:
            prompt = _joined(fields, prompt, "")
    elif prompt_field is not None:
        prompt = text_or_turns(fields, prompt_field)
    if not (is_text and isinstance(prompt, str)):
        return _as_conversations(fields, prompt, answers)
    if prompt_field is None:
        size = _implicit_prompt_size(*texts)
        return [Text(text[size:], text[:size], is_prompt_implicit=True) for text in texts]
    return [Text(text, prompt) for text in texts]


def _implicit_prompt_size(chosen: str, rejected: str) -> int:
    """As in TRL, the space before the first difference goes with the answers."""
    size = shared_length(chosen, rejected)
    if size == min(len(chosen), len(rejected)) or chosen[:size].endswith(" "):
        return max(size - 1, 0)
    return size


def _as_conversations(
    fields: Fields, prompt: TextOrTurns, answers: list[TextOrTurns]
) -> list[Sample]:
    fields.is_converted |= any(isinstance(value, str) and value for value in (prompt, *answers))
    replies = [[turn_of("assistant", a)] if isinstance(a, str) else a for a in answers]
    asked = prompt if isinstance(prompt, list) else [turn_of("user", prompt)] * bool(prompt)
    if asked and all(_repeats(reply, prompt) for reply in replies):
        # Many preference sets hold whole conversations, and the prompt once more beside them.
        said = "the answer repeats the prompt, which is read only once"
        replies = [[r[0]._replace(repairs=(*r[0].repairs, said)), *r[1:]] for r in replies]
        prompt_turns = len(asked) if isinstance(prompt, list) else 0
    else:
        replies, prompt_turns = [asked + reply for reply in replies], len(asked)
    if not prompt_turns and len(replies) == 2:
        prompt_turns = shared_turns(replies[0][:-1], replies[1][:-1])
    return [conversation_of(fields, reply, prompt_turns) for reply in replies]


def _repeats(reply: list[ReadTurn], prompt: TextOrTurns) -> bool:
    if isinstance(prompt, list):
        return shared_turns(prompt, reply) == len(prompt) < len(reply)
    questions = (turn.message.get("content") for turn in reply if turn.message["role"] == "user")
    return any(prompt.strip() in text for question in questions for text in strings_in(question))
