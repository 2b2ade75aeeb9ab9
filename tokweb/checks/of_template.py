"""The tests of what a template writes around the messages."""

from collections.abc import Iterator
from typing import NamedTuple

from tokweb.chat import MaskError, RenderedChat, TemplateError
from tokweb.chat.skeleton import render_skeleton
from tokweb.checks.fault import (
    EXCERPT,
    Fault,
    Faults,
    excerpt,
    once_per_outline,
    turn_at,
    turn_markers,
)
from tokweb.checks.landmarks import BARRED
from tokweb.checks.sequences import ChatSequence
from tokweb.pipeline.prefixes import shared_length
from tokweb.results.words import escaped, quoted


def mask_unknown(sequence: ChatSequence) -> Faults:
    if sequence.labels is None:
        yield from _why_no_turns(sequence.chat)


def turns_unknown(sequence: ChatSequence) -> Faults:
    if sequence.labels is not None:
        yield from _why_no_turns(sequence.chat)


def _why_no_turns(chat: RenderedChat) -> Faults:
    try:
        _ = chat.trained_spans, chat.placement.outline.segments
    except MaskError as error:
        yield Fault(error.fact)


def bos_added_again(sequence: ChatSequence) -> Faults:
    before, landmarks = sequence.landmarks.frame[0], sequence.landmarks
    if before and sequence.ids[:1] == before[:1]:
        said = f"the text starts with {landmarks.name(before[0])}"
        yield Fault(f"{said}, and encoding it in the default way would add another", 0)


def split_marker(sequence: ChatSequence) -> Faults:
    chat = sequence.chat
    for marker, turn in _markers(chat):
        id = chat.tokenizer.token_to_id(marker)
        if id not in sequence.landmarks.typable and id not in (ids := _ids(chat, marker)):
            became = f"{len(ids)} tokens" if len(ids) != 1 else "another token"
            yield Fault(f"the template's marker {quoted(marker)} becomes {became}", turn)


@once_per_outline
def _markers(chat: RenderedChat) -> list[tuple[str, int | None]]:
    """Each marker that the template writes, with the first turn that has it."""
    outline, literals = chat.placement.outline, chat.bound.template.literals
    named = [chat.bound.variables.get(name) for name in ("bos_token", "eos_token")]
    first_places: dict[str, int] = {}
    for match in outline.habits.markers.pattern.finditer(outline.skeleton.text):
        first_places.setdefault(match[0], match.start())
    # Prose such as "within <tools></tools> XML tags" is no marker, however much it looks like one.
    between_turns = turn_markers(chat)
    return [
        (marker, turn_at(chat, at))
        for marker, at in first_places.items()
        if marker in between_turns
        or marker in named
        or (marker in literals and BARRED.match(marker))
    ]


class _Ending(NamedTuple):
    marker: str | None
    """The token that ends the answer, if any does."""
    stop: int
    """Where that token ends, in the skeleton."""
    is_only_in_history: bool
    """Whether the model writes another token, which the template replaces once a turn follows."""


@once_per_outline
def _endings(chat: RenderedChat) -> dict[int, _Ending]:
    outline, eos = chat.placement.outline, chat.bound.variables.get("eos_token")
    markers, framing = outline.habits.markers, outline.habits.framing
    endings = {}
    for turn, answer in outline.answers.items():
        start, stop = answer.runs[-1] if answer.runs else (0, 0)
        text = outline.skeleton.text[start:stop]
        last = eos if eos and text.endswith(eos) else "".join(markers.units(text)[-1:])
        is_marker = last == eos or markers.pattern.fullmatch(last)
        is_rewritten = last in framing.end_markers[1:] and last != framing.end_markers[0]
        endings[turn] = _Ending(last if is_marker else None, stop, is_rewritten)
    return endings


def last_end_marker(chat: RenderedChat) -> str | None:
    """What ends the answer that is the chat's last message. Raises MaskError if none shows."""
    ending = _endings(chat).get(len(chat.messages) - 1)
    if ending is None:
        raise MaskError("the template does not render the answer")
    return ending.marker


def _trained_endings(sequence: ChatSequence) -> Iterator[tuple[int, _Ending]]:
    chat = sequence.chat
    endings = _endings(chat)
    for turn in chat.trained_answers:
        # An answer that another goes on from, as after reasoning or before a call, need not end.
        goes_on = turn + 1 < len(chat.messages) and chat.messages[turn + 1]["role"] == "assistant"
        is_open = chat.is_left_open and turn == len(chat.messages) - 1
        if turn in endings and not (goes_on and endings[turn].marker is None):
            yield turn, endings[turn]._replace(marker=None) if is_open else endings[turn]


def end_not_trained(sequence: ChatSequence) -> Faults:
    chat = sequence.chat
    # A preference, like a chat that is trained on all, has its labels whatever the tags say.
    is_all_trained = sequence.options.train_on == "all" or sequence.side
    goes_by_tags = chat.has_generation_tags and not is_all_trained
    for turn, (marker, stop, _) in _trained_endings(sequence):
        if marker is None:
            if not (sequence.is_prompt and turn == len(chat.messages) - 1):
                eos = escaped(chat.bound.variables.get("eos_token") or "an eos token")
                yield Fault(
                    "no token ends it", turn, f"Have the template write {eos} after each answer."
                )
        elif goes_by_tags:
            end = chat.placement.position(stop)
            start = chat.placement.position(chat.placement.outline.answers[turn].header)
            within = [span for span in chat.trained_spans if span[0] < end and span[1] > start]
            if within and within[-1][1] < end:
                advice = f"Move {{% endgeneration %}} after {escaped(marker)} in the template."
                yield Fault(f"its {quoted(marker)} is outside the generation tags", turn, advice)


def end_is_no_stop_token(sequence: ChatSequence) -> Faults:
    if (stop_ids := sequence.landmarks.stop_ids) is None:
        return
    for turn, (marker, _, is_only_in_history) in _trained_endings(sequence):
        id = sequence.chat.tokenizer.token_to_id(marker) if marker else None
        if marker and id is not None and id not in stop_ids and not is_only_in_history:
            detail = f"it ends with {quoted(marker)}, on which generation_config.json does not stop"
            yield Fault(detail, turn, f"Add {id} to eos_token_id in that file.")


def end_not_eos(sequence: ChatSequence) -> Faults:
    if sequence.landmarks.stop_ids is not None:
        return
    eos = sequence.chat.bound.variables.get("eos_token")
    for turn, (marker, _, is_only_in_history) in _trained_endings(sequence):
        if marker and marker != eos and not is_only_in_history:
            but = f"the eos token is {quoted(eos)}" if eos else "the tokenizer names no eos token"
            yield Fault(f"it ends with {quoted(marker)}, but {but}", turn)


class _Opening(NamedTuple):
    prompt_end: int
    """How far the generation prompt agrees with the turn, in the skeleton."""
    rest: str
    """What the prompt has from there on."""
    has_prompt: bool


@once_per_outline
def _openings(chat: RenderedChat) -> dict[int, _Opening]:
    outline = chat.placement.outline
    framing = outline.habits.framing
    openings = {}
    for turn, answer in outline.answers.items():
        if turn and chat.messages[turn - 1]["role"] != "assistant":
            end, rest = outline.agreement(turn, answer.header, prompted=True)
            lacks_header = not framing.prompt and end < answer.header + len(framing.header.strip())
            openings[turn] = _Opening(end, rest, not lacks_header)
    return openings


def prompt_mismatch(sequence: ChatSequence) -> Faults:
    """An earlier turn may have been rewritten, so the last one shows what the model is taught."""
    chat = sequence.chat
    openings = _openings(chat)
    last = openings.get(len(chat.messages) - 1)
    for turn in chat.trained_answers if last and last.rest else ():
        if turn in openings and (rest := openings[turn].rest):
            yield Fault(
                f"the generation prompt goes on with {excerpt(rest)}, and it does not", turn
            )


def no_generation_prompt(sequence: ChatSequence) -> Faults:
    for turn, opening in _openings(sequence.chat).items():
        if not opening.has_prompt and not opening.rest:
            yield Fault("the template has no generation prompt", turn)


def boundary_merged(sequence: ChatSequence) -> Faults:
    chat = sequence.chat
    if chat.has_clean_edges and not chat.has_generation_tags:
        return
    position, openings = chat.placement.position, _openings(chat)
    for turn in chat.trained_answers:
        opening = openings.get(turn)
        if opening is None or opening.rest or not opening.has_prompt:
            continue
        answer, edge = chat.placement.outline.answers[turn], position(opening.prompt_end)
        # A token reaches only so far, so the text near the prompt's end is enough.
        start = max(0, position(answer.header) - EXCERPT)
        prompt = _ids(chat, chat.whole_text[start:edge])
        whole = _ids(chat, chat.whole_text[start : min(position(answer.end), edge + 10 * EXCERPT)])
        same = shared_length(prompt, whole)
        if same < len(prompt) and same < len(whole):
            ours, theirs = (sequence.landmarks.name(ids[same]) for ids in (prompt, whole))
            yield Fault(
                "the generation prompt is a prefix of it in text, but not in ids: the prompt has "
                f"the token {ours} where the turn has {theirs}",
                turn,
                "Strip the whitespace that starts the answer, or end the prompt at a token's edge.",
            )


@once_per_outline
def rewrites(chat: RenderedChat) -> list[Fault]:
    """The turns that the template writes otherwise once more follow."""
    outline, stand_in = chat.placement.outline, chat.placement.stand_in
    skeleton = outline.skeleton
    places = zip(skeleton.numbers, skeleton.positions, strict=True)
    ends = {stand_in.pieces[number].turn: at + 1 for number, at in places}
    ends |= {turn: answer.end for turn, answer in outline.answers.items()}
    faults: dict[int, Fault] = {}
    for turn in _turns_worth_trying(chat):
        try:
            earlier = render_skeleton(chat.bound, stand_in.messages[: turn + 1])
        except TemplateError:
            continue
        if skeleton.text.startswith(earlier):
            continue
        same = shared_length(earlier, skeleton.text)
        message = chat.messages[turn]
        has_words = bool(message.get("content")) and message["role"] != "system"
        # Text after the last turn's end, such as Phi-3's closing eos, was never in the cache.
        if same < ends.get(turn, len(earlier) * has_words):
            changed = min(turn, turn_at(chat, same) or 0)
            same = len(earlier[:same].rstrip("<|[/"))
            change = f"{excerpt(earlier[same:])} becomes {excerpt(skeleton.text[same:])}"
            faults.setdefault(changed, Fault(f"a later turn changes it: {change}", changed))
    return list(faults.values())


def _turns_worth_trying(chat: RenderedChat) -> list[int]:
    """The first and the last turn of each kind, since trying all takes quadratic time."""
    kinds: dict[object, list[int]] = {}
    for turn, message in enumerate(chat.placement.stand_in.messages[:-1]):
        keywords = chat.locator.keywords.findall(str(message.get("content")))
        kind = (message["role"], chat.messages[turn + 1]["role"], *message, frozenset(keywords))
        kinds.setdefault(kind, []).append(turn)
    return sorted({turn for turns in kinds.values() for turn in (turns[0], turns[-1])})


def _ids(chat: RenderedChat, text: str) -> list[int]:
    return chat.tokenizer.encode(text, add_special_tokens=False).ids
