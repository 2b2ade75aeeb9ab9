"""Finding the messages' own words in a rendered text.

Searching for them fails when they are trimmed, or occur twice. So the conversation is rendered
again with each piece of text replaced by one private-use character, a placeholder. The result is
the skeleton, in which all else is the template's doing:

    <|user|>①<|end|><|assistant|><think>②</think>③<|end|>

The skeleton is trusted only if putting the pieces back gives the real text.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tokweb.chat.errors import MaskError
from tokweb.chat.template import BoundTemplate
from tokweb.pipeline.alignment import Span
from tokweb.rows.meaning import REASONING_KEYS, Message

_FIRST, _LAST = 0xF2000, 0x10FFFD  # Icon fonts use the private characters below these.
PLACEHOLDER = re.compile(f"[{chr(_FIRST)}-{chr(_LAST)}]")
# A placeholder as `tojson(ensure_ascii=true)` and as Python's `repr` write it.
_ESCAPED = re.compile(r"\\udb[89a-f][0-9a-f]\\ud[c-f][0-9a-f]{2}|\\U00(?:0f|10)[0-9a-f]{4}")

_FIELDS = {
    "content": "content",
    "tool_calls": "tool call",
    "tool_responses": "tool response",
    **dict.fromkeys(REASONING_KEYS, "reasoning"),
}
# Templates branch on the values of these keys, so they stay as they are.
_STRUCTURE = frozenset({"type", "id", "name", "tool_call_id"})
_TEXT_KEYS = frozenset({"text", "content", "output", *REASONING_KEYS})


class Piece(NamedTuple):
    """A stretch of a message's text, with no whitespace at its ends."""

    turn: int
    field: str
    """`content`, `reasoning`, `tool call`, `tool response`, or `media` for an image's address."""
    text: str
    replaced: str
    """The part of `text` that the placeholder stands for."""


def placeholder(number: int) -> str:
    if _FIRST + number > _LAST:
        raise MaskError(f"the conversation has more than {_LAST - _FIRST:,} pieces of text")
    return chr(_FIRST + number)


def number_of(placeholder: str) -> int:
    return ord(placeholder) - _FIRST


def keyword_pattern(sought: Iterable[str]) -> re.Pattern[str]:
    """Finds what a template looks for in a message, such as `</think>` or `/no_think`.

    These stay in place, so that the template takes the same branches as with the real text.
    """
    words = {word.strip() for word in sought if re.fullmatch(r"\s*[<\[/]\S{3,}\s*", word)}
    words |= {"<think>", "</think>"}
    return re.compile(f"({'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})")


class StandIn:
    """The conversation with placeholders for its text.

    With `sparing`, a placeholder replaces only one character of each piece. That serves a
    template which looks at the words or their length, but no two conversations share a skeleton.
    """

    def __init__(self, messages: list[Message], keywords: re.Pattern[str], sparing: bool) -> None:
        self.pieces: list[Piece] = []
        self.sparing = sparing
        self._keywords = keywords
        self.messages = [self._message(turn, message) for turn, message in enumerate(messages)]

    def _message(self, turn: int, message: Message) -> Message:
        changed = dict(message)
        reasoning = None
        for key, value in message.items():
            field = _FIELDS.get(key)
            # The same reasoning under several names is one text, of which a template reads one.
            if field == "reasoning" and value == message["reasoning_content"]:
                changed[key] = reasoning = reasoning or self._value(turn, field, value)
            elif field:
                changed[key] = self._value(turn, field, value)
        return changed

    def _value(self, turn: int, field: str, value: Any) -> Any:
        if isinstance(value, str):
            parts = self._keywords.split(value)
            parts[::2] = [self._text(turn, field, text) for text in parts[::2]]
            return "".join(parts)
        if isinstance(value, (list, tuple)):
            return type(value)(self._value(turn, field, item) for item in value)
        if not isinstance(value, dict):
            return value
        is_part = field == "content" and "type" in value
        return {
            key: item
            if key in _STRUCTURE and isinstance(item, str)
            else self._value(turn, "media" if is_part and key not in _TEXT_KEYS else field, item)
            for key, item in value.items()
        }

    def _text(self, turn: int, field: str, text: str) -> str:
        core = text.strip()
        if not core:
            return text
        start = text.index(core[0])
        end = start + len(core)
        if self.sparing:
            # The ends are spared too, since templates test them with startswith and endswith.
            start += len(core[:-1].rstrip()) - 1 if len(core) > 1 else 0
            end = start + 1
        self.pieces.append(Piece(turn, field, core, text[start:end]))
        return text[:start] + placeholder(len(self.pieces) - 1) + text[end:]


def render_skeleton(bound: BoundTemplate, messages: list[Message], prompted: bool = False) -> str:
    """The text of messages that hold placeholders, with any that the template escaped restored."""
    return _ESCAPED.sub(_unescaped, bound.render(messages, prompted))


def _unescaped(match: re.Match[str]) -> str:
    escape = match[0]
    character: str = chr(int(escape[2:], 16)) if escape[1] == "U" else json.loads(f'"{escape}"')
    return character if PLACEHOLDER.match(character) else escape


class Skeleton:
    """A skeleton's text, cut into placeholders and the gaps around them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.gaps = PLACEHOLDER.split(text)
        self.positions = [match.start() for match in PLACEHOLDER.finditer(text)]
        self.numbers = [number_of(text[at]) for at in self.positions]

    def fit(self, text: str, pieces: list[Piece], altered: bool) -> list[Span] | None:
        """What each placeholder became in the real `text`, or None if the two do not match.

        With `altered`, a piece may have become anything, as under the filter `upper`.
        """
        if not text.startswith(self.gaps[0]) or max(self.numbers, default=-1) >= len(pieces):
            return None
        spans: list[Span] = []
        at = len(self.gaps[0])
        for number, gap in zip(self.numbers, self.gaps[1:], strict=True):
            piece = pieces[number].replaced
            for spelling in _spellings(piece):
                end = at + len(spelling)
                if text.startswith(spelling, at) and text.startswith(gap, end):
                    break
            else:
                if not altered:
                    return None
                if len(spans) == len(self.numbers) - 1:
                    end = len(text) - len(gap) if text.endswith(gap) else -1
                else:
                    # A piece that holds the text which follows it could end at either place.
                    end = -1 if gap.casefold() in piece.casefold() else text.find(gap, at)
                if end < at or not _could_become(piece, text[at:end]):
                    return None
            spans.append((at, end))
            at = end + len(gap)
        return spans if at == len(text) else None


def _spellings(piece: str) -> Iterator[str]:
    yield piece
    yield json.dumps(piece, ensure_ascii=False)[1:-1]
    yield json.dumps(piece)[1:-1]
    yield repr(piece)[1:-1]


def _could_become(piece: str, found: str) -> bool:
    """Whether `found` may be the piece in another spelling, and not other text besides."""
    return len(found) <= len(piece) + 8 * len(re.findall(r"[^a-zA-Z0-9 ]", piece))
