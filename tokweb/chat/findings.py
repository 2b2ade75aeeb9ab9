"""What is likely to go wrong with a rendered chat: one function for each kind of finding."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from tokweb.chat.errors import MaskError, TemplateError
from tokweb.chat.framing import shared_length
from tokweb.chat.messages import REASONING_KEYS, Message
from tokweb.chat.skeleton import PLACEHOLDER, Piece, StandIn

if TYPE_CHECKING:
    from tokweb.chat.rendered import RenderedChat

_BARRED = re.compile(r"<[|｜].*[|｜]>")
_NAMES_FOR_ASSISTANT = ("assistant", "ai", "bot", "chatbot", "gpt", "model")
_NAMES_FOR_CONTENT = ("content", "contents", "message", "parts", "text", "value")
_EXCERPT = 40
_LISTED_TURNS = 5


@dataclass(frozen=True)
class Finding:
    name: str
    turns: tuple[int, ...]
    """Places in the messages, from 0. Empty if the finding is about no one turn."""
    message: str
    """The turn, what is wrong with it, and what to do."""

    @property
    def turn(self) -> int | None:
        return self.turns[0] if self.turns else None

    def __str__(self) -> str:
        return f"{self.name}: {self.message}"


class Dropped(NamedTuple):
    """Something that was given to the template and is not in the text."""

    turn: int
    field: str
    """`content`, `reasoning`, `tool call`, `tool response`, a part's type such as `image`, or the
    quoted key that stands where `content` should."""
    text: str
    whole: bool
    """False if some of this field of the message does reach the text."""


Fault = tuple[int | None, str]
"""A turn, and the sentences that follow its name. Turns with the same ones share a finding."""


def findings(chat: "RenderedChat") -> list[Finding]:
    checks = {
        "mask-unknown": _mask_unknown,
        "unknown-role": _unknown_role,
        "double-bos": _double_bos,
        "dropped-content": _dropped_content,
        "special-in-content": _special_in_content,
        "split-marker": _split_marker,
        "end-not-eos": _end_not_eos,
        "prompt-mismatch": _prompt_mismatch,
        "history-rewritten": _history_rewritten,
    }
    found = []
    for name, check in checks.items():
        turns_by_fault: dict[str, list[int | None]] = {}
        # A check that needs the turns stops where they cannot be told; mask-unknown says so.
        with suppress(MaskError):
            for turn, fault in check(chat):
                turns_by_fault.setdefault(fault, []).append(turn)
        for fault, listed in turns_by_fault.items():
            turns = tuple(sorted({turn for turn in listed if turn is not None}))
            found.append(Finding(name, turns, _name_turns(chat.messages, turns) + fault))
    return found


def _name_turns(messages: list[Message], turns: tuple[int, ...]) -> str:
    if not turns:
        return ""
    listed = ", ".join(map(str, turns[:_LISTED_TURNS]))
    if more := len(turns[_LISTED_TURNS:]):
        listed += f" and {more:,} more"
    roles = ", ".join(dict.fromkeys(messages[turn]["role"] for turn in turns))
    return f"turn{'s' * (len(turns) > 1)} {listed} ({roles}): "


def _quoted(text: str) -> str:
    return repr(PLACEHOLDER.sub("…", text[:_EXCERPT]) + "…" * (len(text) > _EXCERPT))


def _ids(chat: "RenderedChat", text: str) -> list[int]:
    return chat.tokenizer.encode(text, add_special_tokens=False).ids


def _mask_unknown(chat: "RenderedChat") -> Iterator[Fault]:
    try:
        _ = chat.segments
    except MaskError as error:
        yield None, f"{error}. The checks that need the turns were left out."


def _unknown_role(chat: "RenderedChat") -> Iterator[Fault]:
    for turn, message in enumerate(chat.messages):
        role = message["role"]
        if role != "assistant" and role.strip().lower() in _NAMES_FOR_ASSISTANT:
            yield turn, 'only the role "assistant" counts as the model\'s own. Rename the role.'


def _double_bos(chat: "RenderedChat") -> Iterator[Fault]:
    if not chat.ids:
        return
    first = chat.ids[0]
    token = chat.tokenizer.id_to_token(first)
    if chat.tokenizer.encode("").ids[:1] == [first]:
        yield (
            0,
            f"the text starts with {token}, and encoding it in the default way adds another. "
            "Encode it with add_special_tokens=False, or use these ids.",
        )
    if chat.ids[1:2] == [first] and token == chat.bound.variables.get("bos_token"):
        yield 0, f"the text starts with {token} twice. Take one out of the template or the message."


def dropped(chat: "RenderedChat") -> list[Dropped]:
    try:
        pieces = chat.placement.stand_in.pieces
        lost = chat.placement.lost_pieces(chat.text)
    except MaskError:
        pieces = StandIn(chat.messages, chat.locator.keywords, sparing=False).pieces
        lost = [(p, False) for p in pieces if p.field != "media" and not _occurs(p, chat.text)]
    found: dict[tuple[int, str], Dropped] = {}
    if lost:
        missing = {id(piece) for piece, wholly in lost if wholly}
        shown = {(piece.turn, piece.field) for piece in pieces if id(piece) not in missing}
        for (turn, field, text, _), _ in lost:
            whole = (turn, field) not in shown
            found.setdefault((turn, field), Dropped(turn, field, text, whole))
    for item in chain(_dropped_structure(chat), _misnamed_content(chat)):
        found.setdefault((item.turn, item.field), item)
    return sorted(found.values())


def _occurs(piece: Piece, text: str) -> bool:
    """Whether the piece's words are in the text, however it is escaped or cased."""
    folded = text.casefold()
    return all(word in folded for word in re.findall("[a-z0-9]+", piece.text.casefold()))


def _dropped_structure(chat: "RenderedChat") -> Iterator[Dropped]:
    """What has no text to follow: images and the like, and the names of tool calls."""
    ignored: dict[str, bool] = {}
    for turn, message in enumerate(chat.messages):
        for kind in _media_types(message.get("content")):
            if kind not in ignored:
                ignored[kind] = _renders_without(chat, kind)
            if ignored[kind]:
                yield Dropped(turn, kind, "", True)
        for name in _function_names(message.get("tool_calls")):
            if name not in _answer_text(chat, turn):
                yield Dropped(turn, "tool call", name, True)


def _misnamed_content(chat: "RenderedChat") -> Iterator[Dropped]:
    """Words under a key such as `text`. Many templates write a missing `content` as nothing."""
    ignored: dict[str, bool] = {}
    for turn, message in enumerate(chat.messages):
        for key in () if "content" in message else message:
            text = " ".join(_strings(message[key]))
            if text and str(key).lower() in _NAMES_FOR_CONTENT:
                if key not in ignored:
                    rest = [{k: v for k, v in each.items() if k != key} for each in chat.messages]
                    ignored[key] = _renders_alike(chat, rest)
                if ignored[key]:
                    yield Dropped(turn, f'"{key}"', text, True)


def _answer_text(chat: "RenderedChat", turn: int) -> str:
    with suppress(MaskError):
        outline = chat.placement.outline
        if answer := outline.answers.get(turn):
            return outline.skeleton.text[answer.header : answer.end]
    return chat.text


def _media_type(part: Any) -> str | None:
    kind = part.get("type") if isinstance(part, dict) else None
    is_media = isinstance(kind, str) and re.search("image|audio|video|file|document", kind)
    return kind if is_media else None


def _media_types(content: Any) -> Iterable[str]:
    return filter(None, map(_media_type, content)) if isinstance(content, list) else ()


def _renders_without(chat: "RenderedChat", kind: str) -> bool:
    messages = [
        {**message, "content": [part for part in content if _media_type(part) != kind]}
        if isinstance(content := message.get("content"), list)
        else message
        for message in chat.messages
    ]
    return _renders_alike(chat, messages)


def _renders_alike(chat: "RenderedChat", messages: list[Message]) -> bool:
    try:
        return chat.bound.render(messages, chat.add_generation_prompt) == chat.text
    except TemplateError:
        return False


def _function_names(items: Any) -> Iterator[str]:
    """The names in a list of tools or of tool calls."""
    for item in items if isinstance(items, list) else ():
        function = item.get("function", item) if isinstance(item, dict) else None
        if isinstance(function, dict) and isinstance(function.get("name"), str):
            yield function["name"]


def _dropped_content(chat: "RenderedChat") -> Iterator[Fault]:
    kept_when_last = None  # One try tells for all the turns.
    for turn, field, text, whole in chat.dropped:
        message = chat.messages[turn]
        is_reasoning = field == "reasoning" or "</think>" in str(message.get("content"))
        if is_reasoning and kept_when_last is None:
            kept_when_last = _writes_reasoning_when_last(chat, turn, text)
        if is_reasoning and kept_when_last:
            advice = "To train on the reasoning of an earlier turn, end a conversation there."
        elif field.startswith('"'):
            advice = 'Give it as "content".'
        elif field == "content" and message["role"] == "system":
            advice = "Move it into the first user message, or use a template that writes it."
        elif field == "content" and whole:
            other = "a list of parts" if isinstance(message["content"], str) else "a string"
            advice = f"Check that the template knows this role, or give the content as {other}."
        else:
            advice = "Put it into the content as text, or use a template that writes it."
        what = f"its {field}" if whole else f"part of its {field}"
        yield (
            turn,
            f"{what}{f' ({_quoted(text)})' if text else ''} never reaches the text. {advice}",
        )
    names = list(_function_names(chat.bound.variables.get("tools")))
    if names and not any(name in chat.text for name in names):
        yield (
            None,
            "the tools never reach the text. Describe them in the system message, or use a "
            "template that writes them.",
        )


def _writes_reasoning_when_last(chat: "RenderedChat", turn: int, reasoning: str) -> bool:
    """Many templates keep only the last turn's. This tries the turn with the question before it."""
    try:
        return reasoning in chat.bound.render(chat.messages[max(turn - 1, 0) : turn + 1])
    except TemplateError:
        return turn < len(chat.messages) - 1


def _turn_markers(chat: "RenderedChat") -> frozenset[str]:
    try:
        return chat.locator.habits(chat.bound).framing.markers
    except MaskError:
        return frozenset()


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list, tuple)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _special_in_content(chat: "RenderedChat") -> Iterator[Fault]:
    added = chat.tokenizer.pipeline.added.tokens
    # DeepSeek's <｜User｜> is not marked special, and forges a turn all the same.
    markers = _turn_markers(chat)
    forging = {
        id: added[id].content
        for id in added.keys() & set(chat.ids)
        if added[id].special or added[id].content in markers
    }
    for turn, message in enumerate(chat.messages):
        fields = [message.get(key) for key in ("content", "tool_calls", *REASONING_KEYS)]
        typed = "\0".join(_strings(fields))
        for token in forging.values():
            # An answer may hold its reasoning between the tags that the template looks for.
            expected = message["role"] == "assistant" and "think" in token.lower()
            if token in typed and not expected and token in _turn_text(chat, turn):
                yield (
                    turn,
                    f"the content holds {token}, which is read as the token itself and can forge "
                    "a turn. Take it out of the content, or change its spelling.",
                )


def _turn_text(chat: "RenderedChat", turn: int) -> str:
    try:
        return chat.turns[turn].text
    except MaskError:
        return chat.text


def _split_marker(chat: "RenderedChat") -> Iterator[Fault]:
    habits = chat.locator.habits(chat.bound)
    literals = chat.bound.template.literals
    named = [chat.bound.variables.get(name) for name in ("bos_token", "eos_token")]
    first_places: dict[str, int] = {}
    for match in habits.markers.pattern.finditer(chat.text):
        first_places.setdefault(match[0], match.start())
    # Prose such as "within <tools></tools> XML tags" is no marker, however much it looks like one.
    markers = _turn_markers(chat)
    for marker, at in first_places.items():
        if marker in markers or marker in named or (marker in literals and _BARRED.match(marker)):
            ids = _ids(chat, marker)
            if chat.tokenizer.token_to_id(marker) not in ids:
                became = f"{len(ids)} tokens" if len(ids) != 1 else "another token"
                yield (
                    _turn_at(chat, at),
                    f"the template's marker {marker} is not one token in this vocabulary: it "
                    f"becomes {became}. Unless the model was trained that way, use the tokenizer "
                    "that came with the template, or add the marker as a special token.",
                )


def _turn_at(chat: "RenderedChat", at: int) -> int | None:
    """The turn that holds the character `at`, or else the next one."""
    try:
        later = (s.turn for s in chat.segments if s.span[1] > at and s.turn is not None)
        return next(later, len(chat.messages) - 1)
    except MaskError:
        return None


def _end_not_eos(chat: "RenderedChat") -> Iterator[Fault]:
    eos = chat.bound.variables.get("eos_token")
    placement = chat.placement
    outline = placement.outline
    for turn, answer in outline.answers.items():
        start, end = answer.runs[-1] if answer.runs else (0, 0)
        ending = outline.skeleton.text[start:end]
        if eos and ending.endswith(eos):
            continue
        last = outline.habits.markers.units(ending)[-1:]
        if not last or not outline.habits.markers.pattern.fullmatch(last[0]):
            yield (
                turn,
                "no token ends the turn, so generation may not stop. Have the template write "
                f"{eos or 'an eos token'} after each answer.",
            )
        else:
            but = f"the eos token is {eos}" if eos else "the tokenizer names no eos token"
            yield (
                turn,
                f"it ends with {last[0]}, but {but}, so generation may not stop. Make {last[0]} "
                "the eos token, or add its id to eos_token_id when you generate.",
            )


def _prompt_mismatch(chat: "RenderedChat") -> Iterator[Fault]:
    placement = chat.placement
    outline = placement.outline
    for turn, answer in outline.answers.items():
        if turn == 0:
            continue
        end, rest = outline.agreement(turn, answer.header, prompted=True)
        if rest:
            yield (
                turn,
                f"the generation prompt goes on with {_quoted(rest)}, and the turn does not, so "
                "the model is prompted with text that it was not trained on. Start the answer as "
                "the prompt does, or set the template's variables to match.",
            )
        elif end < answer.header + len(outline.habits.framing.header.strip()) * (
            not outline.habits.framing.prompt
        ):
            yield (
                turn,
                "the template has no generation prompt, so the model is never told that it is "
                "its turn. Have it write the assistant's header if add_generation_prompt is set.",
            )
        else:
            yield from _prompt_mismatch_in_ids(chat, turn, answer.header, end, answer.end)


def _prompt_mismatch_in_ids(
    chat: "RenderedChat", turn: int, header: int, prompt_end: int, turn_end: int
) -> Iterator[Fault]:
    # A token reaches only so far, so the text near the prompt's end is enough.
    position = chat.placement.position
    start = max(0, position(header) - _EXCERPT)
    prompt = _ids(chat, chat.text[start : position(prompt_end)])
    whole = _ids(chat, chat.text[start : position(max(turn_end, prompt_end))])
    same = shared_length(prompt, whole)
    if same < len(prompt) and same < len(whole):
        ours, theirs = (chat.tokenizer.id_to_token(ids[same]) for ids in (prompt, whole))
        yield (
            turn,
            f"the generation prompt is a prefix of the turn in text, but not in ids: it has the "
            f"token {ours!r} where the turn has {theirs!r}. Strip the whitespace that starts the "
            "answer, or end the prompt at a token's edge.",
        )


def _history_rewritten(chat: "RenderedChat") -> Iterator[Fault]:
    placement = chat.placement
    ends: dict[int, int] = {}
    numbers = placement.outline.skeleton.numbers
    for number, (_, end) in zip(numbers, placement.spans, strict=True):
        ends[placement.stand_in.pieces[number].turn] = end
    ends |= {turn: placement.position(a.end) for turn, a in placement.outline.answers.items()}
    seen = set()
    for turn in _turns_worth_trying(chat):
        try:
            earlier = chat.bound.render(chat.messages[: turn + 1])
        except TemplateError:
            continue
        if chat.text.startswith(earlier):
            continue
        same = shared_length(earlier, chat.text)
        # Text after the last turn's end, such as Phi-3's closing eos, was never in the cache.
        if same >= ends.get(turn, len(earlier) * _has_words(chat, turn)):
            continue
        changed = min(turn, _turn_at(chat, same) or 0)
        if changed not in seen:
            seen.add(changed)
            same = len(earlier[:same].rstrip("<|[/"))
            yield (
                changed,
                f"a later turn changes it: {_quoted(earlier[same:])} becomes "
                f"{_quoted(chat.text[same:])}, so a prefix cache breaks here. Render the whole "
                "conversation for each request, and train on each answer as the last turn.",
            )


def _has_words(chat: "RenderedChat", turn: int) -> bool:
    return bool(chat.messages[turn].get("content")) and chat.messages[turn]["role"] != "system"


def _turns_worth_trying(chat: "RenderedChat") -> list[int]:
    """The first and the last turn of each kind, since trying all takes quadratic time."""
    kinds: dict[object, list[int]] = {}
    for turn, message in enumerate(chat.messages[:-1]):
        keywords = chat.locator.keywords.findall(str(message.get("content")))
        kind = (message["role"], chat.messages[turn + 1]["role"], *message, frozenset(keywords))
        kinds.setdefault(kind, []).append(turn)
    return sorted({turn for turns in kinds.values() for turn in (turns[0], turns[-1])})
