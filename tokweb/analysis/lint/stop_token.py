"""Whether generation stops on the token with which a chat template ends an answer."""

from collections.abc import Iterator

from tokweb.analysis.lint.model_files import ModelFiles, Stated
from tokweb.analysis.lint.witness import all_named, ids_of, named, spelled_out
from tokweb.chat import ChatError, TemplateError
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


def stop_tokens(tok: AnyTokenizer, files: ModelFiles) -> Iterator[Finding]:
    """For each of the tokenizer's templates."""
    stop = next(iter(files.stated("eos")), None)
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
            yield from _ending(tok, name, subject, stop)
        except ChatError as error:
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
    stops = f"{stop.file} stops only on {all_named(inner, list(stop.ids))}"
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


def _stops_before_next_question(tok: AnyTokenizer, name: str, stop: Stated) -> bool:
    """Some models end an answer by writing the header of the user's next turn."""
    text = render_chat(tok, [*_CHAT, _NEXT_QUESTION], template=name).text
    between = text.rpartition(_ANSWER)[2].partition(_NEXT_QUESTION["content"])[0]
    return not set(stop.ids).isdisjoint(ids_of(backend(tok), between))


def _without_token(tok: Tokenizer, marker: str | None, stop: Stated) -> tuple[str, str]:
    """What ends the answer in place of a token, and the advice for that."""
    write_eos = f"have the template write {named(tok, stop.ids[0])} after each answer"
    if marker is None:
        return "no token", f"To end it, {write_eos}."
    return (
        f"{quoted(marker)}, which is no single token ({spelled_out(tok, ids_of(tok, marker))})",
        f"Add it as a special token and put its id in eos_token_id, or {write_eos}.",
    )
