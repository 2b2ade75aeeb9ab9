"""Rows that hold a prompt and its answer, or a chosen and a rejected one."""

from tokweb.pipeline.prefixes import shared_length
from tokweb.rows.conversations import conversation_of, shared_turns, text_or_turns, turns_in
from tokweb.rows.fields import Fields
from tokweb.rows.meaning import Sample, Text, words_of
from tokweb.rows.turns import ReadTurn, read_turns, turn_of
from tokweb.rows.values import BadRow, as_list, as_object, as_text, deeply_from_frame

TextOrTurns = str | list[ReadTurn]

_QUESTION_FIELDS = ("instruction", "input", "question")


def completion(fields: Fields, as_chat: bool) -> list[Sample]:
    """`prompt` and `completion`. Two strings are a conversation only with `as_chat`."""
    prompt, answer = (text_or_turns(fields, name) for name in ("prompt", "completion"))
    if isinstance(prompt, str) and isinstance(answer, str) and not as_chat:
        return [Text(answer, prompt)]
    return _as_conversations(fields, prompt, [answer])


def preference(
    fields: Fields, names: tuple[str, str], as_chat: bool, has_template: bool
) -> list[Sample]:
    """The answers under `names`, after whichever field holds their prompt, if any does."""
    chosen, rejected = (text_or_turns(fields, name) for name in names)
    name = _prompt_field(fields)
    prompt = _prompt_in(fields, name)
    if name not in ("prompt", None):
        # No trainer reads such a field, so there is no joining to agree with. It is a question.
        fields.is_converted, as_chat = True, has_template
    if not (isinstance(chosen, str) and isinstance(rejected, str)):
        return _as_conversations(fields, prompt, [chosen, rejected])
    if name is None:
        size = _implicit_prompt_size(chosen, rejected)
        return [Text(text[size:], text[:size], True) for text in (chosen, rejected)]
    if name in _QUESTION_FIELDS and not as_chat:
        prompt = _joined(fields, _as_turns("user", prompt), "")
    if as_chat or not isinstance(prompt, str):
        return _as_conversations(fields, prompt, [chosen, rejected])
    return [Text(chosen, prompt), Text(rejected, prompt)]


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
    return next(filter(fields.has, _QUESTION_FIELDS), otherwise)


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
    texts = [
        as_text("system", fields.take("system")),
        *(w for t in turns for w in words_of(t.message)),
    ]
    prompt = "\n\n".join(filter(None, texts))
    return prompt and prompt + end


def _prompt_in(fields: Fields, name: str | None) -> TextOrTurns:
    if name in ("instruction", "input"):
        return _alpaca_prompt(fields)
    return "" if name is None else text_or_turns(fields, name)


def _as_turns(role: str, value: TextOrTurns) -> list[ReadTurn]:
    return [turn_of(role, value)] if isinstance(value, str) else value


def _implicit_prompt_size(chosen: str, rejected: str) -> int:
    """As in TRL, the space before the first difference goes with the answers."""
    size = shared_length(chosen, rejected)
    if size == min(len(chosen), len(rejected)) or chosen[:size].endswith(" "):
        return max(size - 1, 0)
    return size


def _as_conversations(
    fields: Fields, prompt: TextOrTurns, answers: list[TextOrTurns]
) -> list[Sample]:
    if any(isinstance(value, str) and value for value in (prompt, *answers)):
        fields.is_converted = True
    asked = _as_turns("user", prompt) if prompt else []
    chats = [_as_turns("assistant", answer) for answer in answers]
    prompt_turns = len(asked)
    # Many preference sets hold whole conversations, and the prompt once more beside them.
    if asked and all(shared_turns(asked, chat) == len(asked) < len(chat) for chat in chats):
        said = "the answer repeats the prompt, which is read only once"
        chats = [[first._replace(repairs=(*first.repairs, said)), *rest] for first, *rest in chats]
    elif isinstance(prompt, str) and all(map(_has_its_own_question, chats)):
        prompt_turns = 0
        if prompt and not any(prompt.strip() in map(str.strip, _words(chat)) for chat in chats):
            fields.unread_inside.append("the prompt beside its conversations")
    else:
        chats = [asked + chat for chat in chats]
    if len(chats) == 2 and (isinstance(prompt, str) or not prompt_turns):
        # The turns that both start with are their prompt, whether a field says so or not.
        prompt_turns = max(prompt_turns, shared_turns(chats[0][:-1], chats[1][:-1]))
    return [conversation_of(fields, chat, prompt_turns) for chat in chats]


def _has_its_own_question(chat: list[ReadTurn]) -> bool:
    return bool(chat) and chat[0].message["role"] in ("system", "user")


def _words(chat: list[ReadTurn]) -> list[str]:
    return [words for turn in chat for words in words_of(turn.message)]
