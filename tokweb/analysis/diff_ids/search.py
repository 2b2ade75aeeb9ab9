"""The search for the fewest faults that turn the right ids into another runtime's."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from itertools import combinations
from typing import NamedTuple

from tokweb.analysis.diff_ids.causes import Cause, Fault, faults_for
from tokweb.analysis.diff_ids.framing import Layouts
from tokweb.analysis.twins import own_encoding, twin
from tokweb.errors import EncodeError
from tokweb.tokenizer import Tokenizer

MOST_FAULTS = 3
"""In one combination, besides the template, truncation and padding."""
CHARACTER_BUDGET = 2_000_000
"""Each fault is tried alone on any text; combinations stop when this much has been encoded."""

# These account for any token lost or gained at an end, so another cause says more.
_VAGUE = ("truncation", "padding")

Combination = tuple[Fault, ...]


class Verdict(NamedTuple):
    explanations: list[tuple[Cause, ...]]
    """Equally short ones, the likeliest first."""
    complete: bool


class Search:
    def __init__(self, tok: Tokenizer, texts: list[str], given: list[int]) -> None:
        """`texts` is one text or a pair."""
        self._tok, self._texts, self._given = tok, texts, given
        self._layouts = Layouts(tok, given)
        self._rewired: dict[Combination, Tokenizer] = {(): tok}
        self._seen: set[tuple[tuple[int, ...], ...]] = set()
        self._found: list[tuple[Cause, ...]] = []

    def run(self, on_progress: Callable[[float], object]) -> Verdict:
        faults = faults_for(self._tok, self._texts)
        self._try(())
        potent = set()
        for done, fault in enumerate(faults):
            on_progress(done / len(faults))
            if self._try((fault,)):
                potent.add(fault)
        allowed = CHARACTER_BUDGET // max(sum(map(len, self._texts)), 1)
        # A fault that changes nothing alone seldom does in company, so those come last.
        queue = sorted(_combinations(faults), key=lambda each: not potent.issuperset(each))
        for done, combination in enumerate(queue):
            if len(combination) > min(map(len, self._found), default=MOST_FAULTS):
                continue
            if not allowed:
                return Verdict(self._shortest(), False)
            allowed -= 1
            on_progress(done / len(queue))
            self._try(combination)
        return Verdict(self._shortest(), True)

    def _try(self, faults: Combination) -> bool:
        """Note each layout under which these faults give the ids. Is their own result new?"""
        tok, texts = self._with(faults)
        causes = tuple(fault.cause for fault in faults)
        with suppress(EncodeError):
            bodies = [own_encoding(tok, text).ids for text in texts]
            if (key := tuple(map(tuple, bodies))) in self._seen:
                return False
            self._seen.add(key)
            for more, trial, add_special in self._trials(tok, texts, bodies):
                with suppress(EncodeError):
                    if _encode(trial, texts, add_special) == self._given:
                        self._found.append(causes + more)
            return True
        return False

    def _trials(
        self, tok: Tokenizer, texts: list[str], bodies: list[list[int]]
    ) -> Iterator[tuple[tuple[Cause, ...], Tokenizer, bool]]:
        """Causes, a tokenizer that has them, and whether it is to add special tokens."""
        if len(texts) == 1 and not self._layouts.is_irregular:
            for layout in self._layouts.fitting(bodies[0]):
                yield layout.causes, layout.applied_to(tok), True
            return
        for missing in (
            None,
            Cause("special tokens missing", "It left out the template's tokens."),
        ):
            unpadded = _encode(twin(tok, padding=None), texts, not missing)
            for cause, padding in self._layouts.paddings(unpadded):
                yield tuple(filter(None, (missing, cause))), twin(tok, padding=padding), not missing

    def _with(self, faults: Combination) -> tuple[Tokenizer, list[str]]:
        rewiring = tuple(fault for fault in faults if fault.rewire)
        if rewiring not in self._rewired:
            spec = self._tok.spec
            for fault in rewiring:
                spec = fault.rewire(spec) if fault.rewire else spec
            fields = "added_tokens", "normalizers", "pre_tokenizers", "lowercase"
            self._rewired[rewiring] = twin(self._tok, **{f: getattr(spec, f) for f in fields})
        tok, texts = copy(self._rewired[rewiring]), self._texts
        # Last to first, so that a prefix space is not stripped again.
        for fault in reversed(faults):
            texts = list(map(fault.retype, texts)) if fault.retype else texts
            tok.encode_special_tokens ^= fault.flips_typed_specials
        return tok, texts

    def _shortest(self) -> list[tuple[Cause, ...]]:
        fewest = min(map(len, self._found), default=0)
        ranked = sorted(self._found, key=lambda causes: sum(c.name in _VAGUE for c in causes))
        by_names: dict[tuple[str, ...], tuple[Cause, ...]] = {}
        for causes in ranked:
            if len(causes) == fewest:
                by_names.setdefault(tuple(cause.name for cause in causes), causes)
        return list(by_names.values())


def _encode(tok: Tokenizer, texts: list[str], add_special: bool) -> list[int]:
    pair = texts[1] if len(texts) > 1 else None
    return tok.encode(texts[0], pair, add_special_tokens=add_special).ids


def _combinations(faults: list[Fault]) -> Iterator[Combination]:
    for size in range(2, MOST_FAULTS + 1):
        for combination in combinations(faults, size):
            if len({fault.family for fault in combination}) == size:
                yield combination
