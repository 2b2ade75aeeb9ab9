"""Stands in for `Matcher`, which tries every length at every character.

A token can start only where its first two characters are, and a regex finds those places. Where
a text holds very many tokens and none has a flag to apply, one regex of all the tokens, longest
first, does the whole split. Neither is compiled before there is enough text to repay it, since a
program that adds tokens between calls gets a new matcher for each call.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from math import inf

from tokweb.pipeline.added_tokens import Matcher, Stretch
from tokweb.pipeline.alignment import Span
from tokweb.pipeline.layers import rough_size

# Compiling a character of the whole regex takes about as long as finding one token without it.
REGEX_COST_PER_CHARACTER: float = 1
_MOST_BRANCHES = 16


class FastMatcher(Matcher):
    _has_regex = False
    _has_openings = False
    _characters_seen = 0

    def may_match(self, text: str) -> bool:
        if not self.ids:
            return False
        if not self._has_openings:
            self._characters_seen += len(text)
            self._has_openings = self._characters_seen > rough_size(self._texts.lengths)
        return not self._has_openings or bool(self._openings.search(text))

    def candidates(self, text: str) -> Iterator[Span]:
        return (
            self._candidates_at_openings(text) if self._has_openings else super().candidates(text)
        )

    def _candidates_at_openings(self, text: str) -> Iterator[Span]:
        ids, lengths = self.ids, self._lengths
        for start in map(re.Match.start, self._openings.finditer(text)):
            for length in lengths.get(text[start : start + 2], (1,)):
                if (candidate := text[start : start + length]) in ids:
                    yield start, start + len(candidate)
                    break

    def split(self, text: str, specials_as_text: bool) -> list[Stretch]:
        if not self.may_match(text):
            return [(None, 0, len(text))] if text else []
        if not specials_as_text and self._is_quicker_by_regex(text):
            parts = list(filter(None, self._whole_tokens.split(text)))
            edges = list(accumulate(map(len, parts), initial=0))
            return list(zip(map(self._in_one_layer.get, parts), edges, edges[1:], strict=False))
        return super().split(text, specials_as_text)

    def _is_quicker_by_regex(self, text: str) -> bool:
        """Gemma's line ends are added tokens, so a long text has tens of thousands."""
        # The cost is at least this, which is known without a look at every token.
        if not self._has_regex and len(text) > REGEX_COST_PER_CHARACTER * rough_size(self.ids):
            cost = self._regex_cost
            self._has_regex = len(text) > cost and len(self._openings.findall(text)) > cost
        return self._has_regex

    @cached_property
    def _in_one_layer(self) -> dict[str, int]:
        return self.ids if isinstance(self.ids, dict) else dict(self.ids)

    @cached_property
    def _lengths(self) -> dict[str, list[int]]:
        """For the first two characters of any token: the lengths worth trying, longest first."""
        by_opening = self._texts.lengths.items()
        return {opening: sorted({1, *found}, reverse=True) for opening, found in by_opening}

    @cached_property
    def _openings(self) -> re.Pattern[str]:
        """Finds where a token may start. `_whole_tokens` takes far longer to compile."""
        seconds: dict[str, str] = {}
        for opening in self._lengths:
            seconds[opening[0]] = seconds.get(opening[0], "") + re.escape(opening[1:])
        if len(seconds) > _MOST_BRANCHES:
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
        """How many matches a text must have for `_whole_tokens` to be worth compiling."""
        tokens = [self._added.tokens[id] for id in self.ids.values()]
        if any(token.lstrip or token.rstrip or token.single_word for token in tokens):
            return inf
        return REGEX_COST_PER_CHARACTER * sum(map(len, self.ids))
