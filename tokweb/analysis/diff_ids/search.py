"""The search for the fewest causes that turn the right ids into another runtime's."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from copy import copy
from functools import cache
from itertools import combinations

from tokweb.analysis.diff_ids.causes import Cause
from tokweb.analysis.diff_ids.framing import FramingSearch
from tokweb.analysis.diff_ids.splitting import SPLIT_OTHERWISE, other_splits
from tokweb.analysis.diff_ids.suspects import Suspect, suspects_for
from tokweb.analysis.model_input import model_input
from tokweb.analysis.twins import own_encoding, twin
from tokweb.checkpoint import as_transformers
from tokweb.errors import EncodeError, LoadError
from tokweb.results.words import escaped
from tokweb.tokenizer import Tokenizer, backend, bare

MOST_SUSPECTS = 3
"""In one combination, besides the template, truncation and padding."""
CHARACTER_BUDGET = 2_000_000
"""Each suspect is tried alone on any text; combinations stop when this much has been encoded."""

# These causes explain almost any token lost or gained at an end, so they are ranked last.
VAGUE = ("truncation", "padding")
_LONG_WORD = re.compile(r"(?<!\S)\S{2000}")

Causes = tuple[Cause, ...]
Combination = tuple[Suspect, ...]


def find_causes(
    tok: Tokenizer,
    texts: list[str],
    given: list[int],
    templated: bool,
    on_progress: Callable[[float], object],
    ruled_out: Collection[Cause] = (),
) -> tuple[list[Causes], bool]:
    """The smallest sets of causes, the likeliest first, and whether every combination was tried.

    `texts` is one text or a pair. `templated` says whether the right ids have special tokens added.
    The suspects with a cause in `ruled_out` are not tried.
    """
    tok = tok if templated else twin(tok, post_processors=None)
    search = _Search(tok, texts, given, ruled_out)
    potent = search.try_each(on_progress)
    for cause, theirs in _transformers_pipelines(tok, texts, templated):
        other = _Search(theirs, texts, given, ruled_out)
        other.try_each(on_progress)
        search.found[:0] = [(cause, *causes) for causes in other.found]
    complete = search.try_combinations(potent, on_progress)
    # A cause that was acted out says more, so this comes only where none fits.
    if not search.found and SPLIT_OTHERWISE not in ruled_out:
        search.try_other_splits()
    return _likeliest(search.found), complete


def act_out(
    tok: Tokenizer, texts: list[str], given: list[int], templated: bool, causes: Collection[Cause]
) -> list[Causes]:
    """Whether causes that were found for one text hold for another: the sets that give `given`.

    Only the suspects among `causes` are tried, all at once, with any template, cut and padding.
    """
    search = _Search(tok if templated else twin(tok, post_processors=None), texts, given)
    search.try_known(causes)
    if not search.found and SPLIT_OTHERWISE in causes:
        search.try_other_splits()
    return _likeliest(search.found)


def _transformers_pipelines(
    tok: Tokenizer, texts: list[str], templated: bool
) -> list[tuple[Cause, Tokenizer]]:
    """If transformers encodes `texts` otherwise: its pipeline bare, and cut and padded as here."""
    with suppress(LoadError, EncodeError):
        if (auto := as_transformers(tok)) is not None:
            plain = backend(auto) if templated else twin(backend(auto), post_processors=None)
            pair = texts[1] if len(texts) > 1 else None
            if plain.encode(texts[0], pair).ids != bare(tok).encode(texts[0], pair).ids:
                name = escaped(auto.class_name)
                detail = f"transformers loads these files as {name}, which builds another pipeline."
                cause = Cause("transformers pipeline", detail)
                padding, truncation = tok.spec.padding, tok.spec.truncation
                alike = twin(plain, padding=padding, truncation=truncation)
                return (
                    [(cause, plain), (cause, alike)] if padding or truncation else [(cause, plain)]
                )
    return []


class _Search:
    def __init__(
        self, tok: Tokenizer, texts: list[str], given: list[int], ruled_out: Collection[Cause] = ()
    ) -> None:
        self.found: list[Causes] = []
        self._tok, self._texts, self._given = tok, texts, given
        self._suspects = [each for each in suspects_for(tok, texts) if each.cause not in ruled_out]
        self._framing = FramingSearch(tok, given, pair=len(texts) > 1)
        self._own_ids = _own_ids_function(tok, texts)
        self._rewired: dict[Combination, Tokenizer] = {(): tok}
        self._seen: set[tuple[tuple[int, ...], ...]] = set()

    def try_known(self, causes: Collection[Cause]) -> None:
        """Try the suspects that have these causes, together."""
        self._try(tuple(suspect for suspect in self._suspects if suspect.cause in causes))

    def try_each(self, on_progress: Callable[[float], object]) -> set[Suspect]:
        """Try no suspect, then each alone. Returns those that gave new ids."""
        self._try(())
        potent = set()
        for done, suspect in enumerate(self._suspects):
            on_progress(done / len(self._suspects))
            if self._try((suspect,)):
                potent.add(suspect)
        return potent

    def try_combinations(
        self, potent: set[Suspect], on_progress: Callable[[float], object]
    ) -> bool:
        """Returns whether the budget reached to all that could beat or equal what was found."""
        allowed = CHARACTER_BUDGET // max(sum(map(len, self._texts)), 1)
        # A suspect that changes no id alone seldom matters in a combination, so it is tried last.
        queue = sorted(_combinations(self._suspects), key=lambda each: not potent.issuperset(each))
        for done, combination in enumerate(queue):
            if len(combination) > min(map(len, self.found), default=MOST_SUSPECTS):
                continue
            if not allowed:
                return False
            allowed -= 1
            on_progress(done / len(queue))
            self._try(combination)
        return True

    def try_other_splits(self) -> None:
        own = [self._own_ids(self._tok, text) for text in self._texts]
        for runs in other_splits(self._tok, own, self._given):
            self.found += [(SPLIT_OTHERWISE, *more) for more in self._framing.explain(runs)]

    def _try(self, suspects: Combination) -> bool:
        """Note each way in which these suspects give the ids. Returns whether their own are new."""
        try:
            tok, texts = self._acted_out(suspects)
            own = [self._own_ids(tok, text) for text in texts]
        except EncodeError:
            return False
        if (key := tuple(map(tuple, own))) in self._seen:
            return False
        self._seen.add(key)
        causes = tuple(suspect.cause for suspect in suspects)
        self.found += [causes + more for more in self._framing.explain(own)]
        return True

    def _acted_out(self, suspects: Combination) -> tuple[Tokenizer, list[str]]:
        rewiring = tuple(suspect for suspect in suspects if suspect.rewire)
        if rewiring not in self._rewired:
            spec = self._tok.spec
            for suspect in rewiring:
                spec = suspect.rewire(spec) if suspect.rewire else spec
            fields = "added_tokens", "normalizers", "pre_tokenizers", "lowercase"
            self._rewired[rewiring] = twin(self._tok, **{f: getattr(spec, f) for f in fields})
        tok, texts = copy(self._rewired[rewiring]), self._texts
        # Suspects apply in reverse order, so that one does not strip a space that another added.
        for suspect in reversed(suspects):
            texts = list(map(suspect.retype, texts)) if suspect.retype else texts
            tok.encode_special_tokens ^= suspect.flips_typed_specials
        return tok, texts


def _own_ids_function(tok: Tokenizer, texts: list[str]) -> Callable[[Tokenizer, str], list[int]]:
    """How to get a text's own ids from any tokenizer that has the model of `tok`.

    A very long word takes the model seconds, and most suspects leave it as it is. So texts that
    have one go word by word, and the model sees each distinct word once in the whole search.
    """
    if not any(map(_LONG_WORD.search, texts)):
        return lambda suspected, text: own_encoding(suspected, text).ids
    model = twin(tok, added_tokens=(), normalizers=(), pre_tokenizers=(), lowercase=False)

    @cache
    def ids_of(word: str | int) -> list[int]:
        return [word] if isinstance(word, int) else own_encoding(model, word).ids

    return lambda suspected, text: [id for w in model_input(suspected, text) for id in ids_of(w)]


def _combinations(suspects: list[Suspect]) -> Iterator[Combination]:
    for size in range(2, MOST_SUSPECTS + 1):
        for combination in combinations(suspects, size):
            if len({suspect.family for suspect in combination}) == size:
                yield combination


def _likeliest(found: list[Causes]) -> list[Causes]:
    """The smallest sets, one for each choice of names, with the vaguest last."""
    fewest = min(map(len, found), default=0)
    by_names: dict[tuple[str, ...], Causes] = {}
    for causes in sorted(found, key=lambda causes: sum(c.name in VAGUE for c in causes)):
        if len(causes) == fewest:
            by_names.setdefault(tuple(cause.name for cause in causes), causes)
    return list(by_names.values())
