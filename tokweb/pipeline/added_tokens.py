"""Added tokens: their ids, and finding them in text."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from math import inf

from tokweb.errors import EncodeError
from tokweb.pipeline.models.base import Model
from tokweb.spec import Added
from tokweb.unicode import classes

REGEX_COST_PER_CHARACTER = 1

_WHITESPACE_RUN = re.compile(f"[{classes.WHITESPACE}]*")

Stretch = tuple[int | None, int, int]
"""An added token's id, or None for plain text; then a start and an end."""


class AddedVocabulary:
    """The added tokens, with the ids that the reference gives them."""

    def __init__(
        self,
        tokens: Iterable[Added],
        model: Model,
        normalize: Callable[[str], str],
        *,
        rstrip_consumes: bool = False,
    ) -> None:
        self.rstrip_consumes = rstrip_consumes
        self.ids: dict[str, int] = {}
        self.tokens: dict[int, Added] = {}
        self.special: set[str] = set()
        self._model = model
        self._normalized: dict[int, str] = {}
        self._next_id = model.size
        for token in tokens:
            if token.content:
                self._add(token, normalize)
        matching = [(id, token) for id, token in self.tokens.items() if token.matches_text]
        self.raw = Matcher(self, {t.content: id for id, t in matching if not t.normalized})
        self.normalized = Matcher(self, {self.text(id): id for id, t in matching if t.normalized})

    def _add(self, token: Added, normalize: Callable[[str], str]) -> None:
        id = self.id_of(token.content)
        if id is None:
            id = self._next_id if token.id is None else token.id
            self._next_id = id + 1
        if token.normalized and (normalized := normalize(token.content)) != token.content:
            self._normalized[id] = normalized
        self.ids[token.content] = id
        self.tokens[id] = token
        if token.special:
            self.special.add(token.content)

    def id_of(self, token: str) -> int | None:
        """The id of an added token or of one of the model's."""
        return self.ids.get(token, self._model.vocab.get(token))

    def text(self, id: int) -> str:
        """What the added token `id` decodes to."""
        return self._normalized.get(id, self.tokens[id].content)

    def changes(self, tokens: Iterable[Added]) -> list[Added]:
        """Those of `tokens` that change something when added now, ready to follow in the spec."""
        # Adding later, the reference counts on from the highest added id, even one of the model's.
        next_id = max(self._model.size, max(self.tokens, default=-1) + 1)
        pinned_id = None if next_id == self._next_id else next_id
        current = {token.content: replace(token, id=None) for token in self.tokens.values()}
        changes = []
        for token in tokens:
            if token.content and current.get(token.content) != token:
                current[token.content] = token
                if self.id_of(token.content) is None:
                    token, pinned_id = replace(token, id=pinned_id), None
                changes.append(token)
        return changes


class Matcher:
    """Finds a set of added tokens, leftmost then longest."""

    def __init__(self, vocabulary: AddedVocabulary, ids: Mapping[str, int]) -> None:
        self.ids = {text: id for text, id in ids.items() if text}
        self._tokens = vocabulary.tokens
        self._special = vocabulary.special
        self._rstrip_consumes = vocabulary.rstrip_consumes

    @cached_property
    def _lengths(self) -> dict[str, list[int]]:
        """For the first two characters of any token: the lengths worth trying, longest first."""
        lengths: dict[str, set[int]] = {}
        for text in self.ids:
            lengths.setdefault(text[:2], {1}).add(len(text))
        return {opening: sorted(found, reverse=True) for opening, found in lengths.items()}

    @cached_property
    def _openings(self) -> re.Pattern[str]:
        """Finds where a token may start. `_whole_tokens` takes far longer to compile."""
        seconds: dict[str, str] = {}
        for opening in self._lengths:
            seconds[opening[0]] = seconds.get(opening[0], "") + re.escape(opening[1:])
        if len(seconds) > 16:
            return re.compile(f"[{''.join(map(re.escape, seconds))}]")
        return re.compile(
            "|".join(
                re.escape(first) + ("" if first in self.ids else f"(?=[{second}])")
                for first, second in seconds.items()
            )
        )

    @cached_property
    def _whole_tokens(self) -> re.Pattern[str]:
        endings: dict[str, list[str]] = {}
        for text in sorted(self.ids, key=len, reverse=True):
            endings.setdefault(re.escape(text[0]), []).append(re.escape(text[1:]))
        options = (f"{first}(?:{'|'.join(rest)})" for first, rest in endings.items())
        return re.compile(f"({'|'.join(options)})")

    @cached_property
    def _regex_cost(self) -> float:
        """Compiling `_whole_tokens`, in matches found without it. It cannot apply any flag."""
        tokens = [self._tokens[id] for id in self.ids.values()]
        if any(token.lstrip or token.rstrip or token.single_word for token in tokens):
            return inf
        return REGEX_COST_PER_CHARACTER * sum(map(len, self.ids))

    def first_chance(self, text: str) -> re.Match[str] | None:
        """No token starts before this."""
        return self._openings.search(text) if self.ids else None

    def split(self, text: str, skip_special: bool) -> list[Stretch]:
        """`text` as tokens and the plain stretches between them, none empty."""
        first = self.first_chance(text)
        if first is None:
            return [(None, 0, len(text))] if text else []
        cost = inf if skip_special else self._regex_cost
        # Gemma's line ends are added tokens, so a long text has tens of thousands.
        if not cost or (len(text) > cost and len(self._openings.findall(text)) > cost):
            self._regex_cost = 0
            parts = list(filter(None, self._whole_tokens.split(text)))
            edges = list(accumulate(map(len, parts), initial=0))
            return list(zip(map(self.ids.get, parts), edges, edges[1:], strict=False))
        return self._split_from(first.start(), text, skip_special)

    def _split_from(self, first: int, text: str, skip_special: bool) -> list[Stretch]:
        stretches: list[Stretch] = []
        done = resume = spaces_end = 0
        ids, lengths = self.ids, self._lengths
        for start in map(re.Match.start, self._openings.finditer(text, first)):
            if start < resume:
                continue
            for length in lengths.get(text[start : start + 2], (1,)):
                if (candidate := text[start : start + length]) in ids:
                    break
            else:
                continue
            id = ids[candidate]
            end = resume = start + len(candidate)
            token = self._tokens[id]
            if skip_special and token.content in self._special:
                continue
            if token.single_word and _touches_word(text, start, end):
                continue
            if token.lstrip:
                start = done + len(text[done:start].rstrip(classes.WHITESPACE))
            if token.rstrip:
                if end > spaces_end and (spaces := _WHITESPACE_RUN.match(text, end)):
                    spaces_end = spaces.end()
                end = spaces_end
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
