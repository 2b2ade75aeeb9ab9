"""Whether generation stops on the token with which a chat template ends an answer or a call."""

from collections.abc import Iterator
from contextlib import suppress

from tokweb.analysis.lint.model_files import ModelFiles, Stated
from tokweb.analysis.lint.witness import all_named, ids_of, named, spelled_out
from tokweb.chat import ChatError, MaskError, TemplateError
from tokweb.chat.template import compile_template, templates_of
from tokweb.checks.of_template import last_end_marker
from tokweb.checks.render_chat import render_chat
from tokweb.formats.file_names import GENERATION_CONFIG
from tokweb.results import Finding
from tokweb.results.words import escaped, quoted
from tokweb.runtime.extras import MissingExtraError
from tokweb.tokenizer import AnyTokenizer, Tokenizer, backend

MISSING = "stop token missing"
NOT_CHECKED = "template not checked"
NO_JINJA = Finding(
    NOT_CHECKED,
    "note",
    "Jinja2 is not installed, so the chat template was not checked for its stop token.",
    "Install tokweb[chat].",
)

_ANSWER = "Hello."
_CHAT = ({"role": "user", "content": "Hi"}, {"role": "assistant", "content": _ANSWER})
_NEXT_QUESTION = {"role": "user", "content": "Why?"}

_ARGUMENT = "Lisbon"
_PARAMETERS = {"town": {"type": "string", "description": "Its name."}}
_TOOL = {
    "name": "weather",
    "description": "The weather.",
    "parameters": {"type": "object", "properties": _PARAMETERS, "required": ["town"]},
}
_CALL = {
    "id": "call12345",
    "type": "function",
    "function": {"name": "weather", "arguments": {"town": _ARGUMENT}},
}
_CALLING = (_CHAT[0], {"role": "assistant", "content": "", "tool_calls": [_CALL]})
_RESULT = {"role": "tool", "name": "weather", "tool_call_id": "call12345", "content": "Sunny."}


def stop_tokens(tok: AnyTokenizer, files: ModelFiles) -> Iterator[Finding]:
    """For each of the tokenizer's templates."""
    stop = files.stop()
    for name, source in templates_of(tok).items():
        subject = "The chat template" + (f" {quoted(name)}" if name != "default" else "")
        try:
            compile_template(source)
        except MissingExtraError:
            yield NO_JINJA
            return
        except TemplateError as error:
            message = f"{subject} cannot be read: {escaped(error.fact)}."
            yield Finding(NOT_CHECKED, "warning", message, "Mend the template.")
            continue
        try:
            yield from list(_ending(tok, name, subject, stop)) or _call(tok, name, subject, stop)
        except (ChatError, MaskError) as error:
            # Some templates need tools, documents or variables, and are sound with them.
            message = f"{subject} shows no end of a plain answer: {escaped(error.fact)}."
            yield Finding(NOT_CHECKED, "note", message, "Try it on a real conversation.")


def _ending(tok: AnyTokenizer, name: str, subject: str, stop: Stated | None) -> Iterator[Finding]:
    inner = backend(tok)
    chat = render_chat(tok, _CHAT, template=name)
    marker = last_end_marker(chat)
    id = None if marker is None else inner.token_to_id(marker)
    if stop is None:
        eos = inner.special.get("eos")
        if eos is None or eos.id != id:
            ending = "no token" if marker is None else quoted(marker)
            yield Finding(
                NOT_CHECKED,
                "note",
                f"{subject} ends an answer with {ending}, and no file that was loaded says on "
                "which ids generation stops.",
                f"Load the folder with its {GENERATION_CONFIG}.",
            )
        return
    after_answer = chat.text.rpartition(_ANSWER)[2]
    # An earlier token of the ending, such as one that closes the response, stops it as well.
    if marker and not set(stop.ids).isdisjoint([id, *ids_of(inner, after_answer.split(marker)[0])]):
        return
    stops = _stops(inner, stop)
    ending = quoted(_ANSWER + after_answer)
    fate = f"The model writes on past the end of an answer such as {ending}."
    if id is not None:
        message = f"{subject} ends an answer with {named(inner, id)}, but {stops}. {fate}"
        advice = f"Set eos_token_id to {[*stop.ids, id]} in {GENERATION_CONFIG}."
        yield Finding(MISSING, "error", message, advice)
    elif not _stops_before_next_question(tok, name, stop):
        what, advice = _without_token(inner, marker, stop)
        message = f"{subject} ends an answer with {what}, and {stops}. {fate}"
        yield Finding(MISSING, "error", message, advice)


def _call(tok: AnyTokenizer, name: str, subject: str, stop: Stated | None) -> Iterator[Finding]:
    """A tool call may end with a token of its own, or with the header of the tool's result."""
    if stop is None or not (endings := list(_after_a_call(tok, name))):
        return
    inner = backend(tok)
    ids = [id for ending in endings for id in ids_of(inner, ending)]
    if not set(stop.ids).isdisjoint(ids):
        return
    markers = [id for id in ids_of(inner, endings[0]) if id in inner.pipeline.added.tokens]
    if markers := [id for id in markers if inner.pipeline.added.text(id).strip()]:
        what = named(inner, markers[-1])
        advice = f"Set eos_token_id to {[*stop.ids, markers[-1]]} in {GENERATION_CONFIG}."
    else:
        what, advice = "no token", "Have the template end a call as it ends an answer."
    message = (
        f"{subject} ends a tool call with {what}, but {_stops(inner, stop)}. The model writes on "
        f"past a call that ends {quoted(_ARGUMENT + endings[0])}, and makes up the tool's result."
    )
    yield Finding(MISSING, "error", message, advice)


def _after_a_call(tok: AnyTokenizer, name: str) -> Iterator[str]:
    """What follows a call's argument, without a result and with one, if the template shows it."""
    tools = [{"type": "function", "function": _TOOL}]
    for messages in (_CALLING, (*_CALLING, _RESULT)):
        with suppress(ChatError, MaskError):
            text = render_chat(tok, messages, tools=tools, template=name).text
            if _ARGUMENT in text:
                yield text.rpartition(_ARGUMENT)[2].partition(_RESULT["content"])[0]


def _stops(tok: Tokenizer, stop: Stated) -> str:
    if not stop.ids:
        return f"{stop.file} has no eos_token_id, so transformers stops on no token"
    return f"{stop.file} stops only on {all_named(tok, list(stop.ids))}"


def _stops_before_next_question(tok: AnyTokenizer, name: str, stop: Stated) -> bool:
    """Some models end an answer by writing the header of the user's next turn."""
    text = render_chat(tok, [*_CHAT, _NEXT_QUESTION], template=name).text
    between = text.rpartition(_ANSWER)[2].partition(_NEXT_QUESTION["content"])[0]
    return not set(stop.ids).isdisjoint(ids_of(backend(tok), between))


def _without_token(tok: Tokenizer, marker: str | None, stop: Stated) -> tuple[str, str]:
    """What ends the answer in place of a token, and the advice for that."""
    eos = named(tok, stop.ids[0]) if stop.ids else "a token that you put in eos_token_id"
    write_eos = f"have the template write {eos} after each answer"
    if marker is None:
        return "no token", f"To end it, {write_eos}."
    return (
        f"{quoted(marker)}, which is no single token ({spelled_out(tok, ids_of(tok, marker))})",
        f"Add it as a special token and put its id in eos_token_id, or {write_eos}.",
    )
