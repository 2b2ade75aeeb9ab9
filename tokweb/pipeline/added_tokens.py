"""Added tokens, such as `<s>`: their ids, and finding them in text ahead of the model."""

import re
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Self

from tokweb.errors import EncodeError
from tokweb.pipeline.alignment import Span
from tokweb.pipeline.layers import branched
from tokweb.pipeline.models.base import Model
from tokweb.spec import Added
from tokweb.unicode import classes

# By a token's `strips_only_ascii`.
_STRIPPED = {False: classes.WHITESPACE, True: classes.ASCII_WHITESPACE}
_STRIPPED_RUN = {flag: re.compile(f"[{spaces}]*") for flag, spaces in _STRIPPED.items()}

Stretch = tuple[int | None, int, int]
"""An added token's id, or None for plain text; then a start and an end."""


@dataclass(slots=True)
class TextsToMatch:
    """The texts of the added tokens that one stage looks for."""

    ids: MutableMapping[str, int] = field(default_factory=dict)
    lengths: MutableMapping[str, frozenset[int]] = field(default_factory=dict)
    """By a text's first two characters."""
    every_length: set[int] = field(default_factory=set)

    def add(self, text: str, id: int) -> None:
        self.ids[text] = id
        self.lengths[text[:2]] = self.lengths.get(text[:2], frozenset()) | {len(text)}
        self.every_length.add(len(text))

    def copy(self) -> "TextsToMatch":
        return TextsToMatch(branched(self.ids), branched(self.lengths), self.every_length.copy())


class AddedVocabulary:
    """The added tokens, with the ids that the reference gives them."""

    def __init__(
        self, tokens: Iterable[Added], model: Model, normalize: Callable[[str], str]
    ) -> None:
        self.ids: MutableMapping[str, int] = {}
        self.tokens: MutableMapping[int, Added] = {}
        self.special: MutableMapping[str, int] = {}
        """The part of `ids` that has been added as special."""
        self.vocab_size = model.size
        """The model's entries and the added tokens that it lacks."""
        self.possible_clashes = 0
        """Grows whenever a token may be normalized to nothing, or to the text of another."""
        self._to_match: dict[bool, TextsToMatch] = {}
        """By the `normalized` flag. Each is built when first asked for, and then kept up."""
        self._model = model
        self._normalize = normalize
        self._altered: MutableMapping[int, str] = {}
        self._next_id = self._past_highest_id = model.size
        for token in tokens:
            if token.content:
                self._register(token)

    def id_of(self, token: str) -> int | None:
        """The id of an added token or of one of the model's."""
        return self.ids.get(token, self._model.vocab.get(token))

    def token_of(self, id: int) -> str | None:
        """The added token or the model's token that has this id."""
        return self.text(id) if id in self.tokens else self._model.tokens_by_id.get(id)

    def text(self, id: int) -> str:
        """What the added token `id` matches and decodes to: its content, perhaps normalized."""
        return self._altered.get(id, self.tokens[id].content)

    def to_match(self, normalized: bool) -> TextsToMatch:
        """The texts to look for, before the normalizers have run or after."""
        if normalized not in self._to_match:
            texts = TextsToMatch()
            for id, token in self.tokens.items():
                if token.normalized == normalized:
                    self._list_in(texts, id)
            self._to_match[normalized] = texts
        return self._to_match[normalized]

    def copy(self) -> Self:
        """One that `add` may change, while pipelines go on using this one."""
        other = copy(self)
        other.ids, other.tokens = branched(self.ids), branched(self.tokens)
        other.special, other._altered = branched(self.special), branched(self._altered)
        other._to_match = {flag: texts.copy() for flag, texts in self._to_match.items()}
        return other

    def add(self, tokens: list[Added]) -> list[Added]:
        """Returns those of `tokens` that changed something, ready to follow in the spec."""
        for token in tokens:
            if token.normalized:
                self._normalize(token.content)  # If one must be refused, nothing has changed yet.
        # Adding later, the reference counts on from the highest added id, even one of the model's.
        jump = None if self._past_highest_id == self._next_id else self._past_highest_id
        changes = []
        for token in tokens:
            present = self.tokens.get(self.ids.get(token.content, -1))
            if token.content and not (present and replace(present, id=None) == token):
                if self.id_of(token.content) is None:
                    token, jump = replace(token, id=jump), None
                self._register(token)
                changes.append(token)
        return changes

    def _register(self, token: Added) -> None:
        id = self.id_of(token.content)
        if id is None:
            id = self._next_id if token.id is None else token.id
            self._next_id = id + 1
            self.vocab_size += 1
        self._past_highest_id = max(self._past_highest_id, id + 1)
        if token.normalized and (text := self._normalize(token.content)) != token.content:
            self._altered[id] = text
        if id in self.tokens:
            self._to_match = {}  # They may hold the text of the token that this one replaces.
        self.ids[token.content] = id
        self.tokens[id] = token
        texts = self._to_match.get(token.normalized)
        if token.normalized and (texts is None or self.text(id) in texts.ids or not self.text(id)):
            self.possible_clashes += 1
        if texts is not None:
            self._list_in(texts, id)
        if token.special:
            self.special[token.content] = id

    def _list_in(self, texts: TextsToMatch, id: int) -> None:
        token = self.tokens[id]
        if token.matches_text and (text := self.text(id) if token.normalized else token.content):
            texts.add(text, id)


class Matcher:
    """Finds the added tokens that are matched before normalizing, or those matched after."""

    def __init__(self, added: AddedVocabulary, normalized: bool, rstrip_consumes: bool) -> None:
        self._texts = added.to_match(normalized)
        self.ids = self._texts.ids
        self._added = added
        self._rstrip_consumes = rstrip_consumes

    def candidates(self, text: str) -> Iterator[Span]:
        """At each place where a token starts, the longest one."""
        lengths = sorted(self._texts.every_length, reverse=True)
        for start in range(len(text)):
            for length in lengths:
                if start + length <= len(text) and text[start : start + length] in self.ids:
                    yield start, start + length
                    break

    def split(self, text: str, specials_as_text: bool) -> list[Stretch]:
        """`text` as tokens and the plain stretches between them, none empty."""
        stretches: list[Stretch] = []
        done = resume = 0
        spaces_end = dict.fromkeys(_STRIPPED, 0)
        for start, end in self.candidates(text):
            if start < resume:
                continue
            # Even a match that is refused below hides any other that starts inside it.
            resume = end
            id = self.ids[text[start:end]]
            token = self._added.tokens[id]
            if specials_as_text and token.content in self._added.special:
                continue
            if token.single_word and _touches_word(text, start, end):
                continue
            kind = token.strips_only_ascii
            if token.lstrip:
                start = done + len(text[done:start].rstrip(_STRIPPED[kind]))
            if token.rstrip:
                # Many tokens may lie in one run of whitespace, so its end is looked for once.
                if end > spaces_end[kind] and (spaces := _STRIPPED_RUN[kind].match(text, end)):
                    spaces_end[kind] = spaces.end()
                end = spaces_end[kind]
                if self._rstrip_consumes:
                    resume = end
            if start > end:
                raise EncodeError(
                    f"the added token {token.content!r} has lstrip, but lies in whitespace that "
                    "the token before it took with rstrip"
                )
            if done < start:
                stretches.append((None, done, start))
            if start < end:
                stretches.append((id, start, end))
            done = end
        if done < len(text):
            stretches.append((None, done, len(text)))
        return stretches


def _touches_word(text: str, start: int, end: int) -> bool:
    neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
    return any(classes.contains("word", char) for char in neighbours)
