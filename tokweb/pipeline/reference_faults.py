"""Pipelines for which the reference has no dependable answer. None of them passes in silence."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tokweb import spec
from tokweb.errors import EncodeError
from tokweb.pipeline.added_tokens import AddedVocabulary
from tokweb.pipeline.alignment import Origins
from tokweb.pipeline.normalizers import Normalizer
from tokweb.pipeline.patterns import compiled


def warn_of_ambiguous_tokens(added: AddedVocabulary) -> None:
    matched = added.to_match(normalized=True).ids
    for id, token in added.tokens.items():
        if not (token.normalized and token.matches_text):
            continue
        if not added.text(id):
            warnings.warn(
                f"the added token {token.content!r} is normalized to nothing, so it never matches; "
                "`tokenizers` would cut every text into single bytes, crash or hang",
                stacklevel=5,
            )
        elif (winner := matched[added.text(id)]) != id:
            warnings.warn(
                f"the added tokens {token.content!r} and {added.tokens[winner].content!r} are "
                f"normalized alike and both give id {winner}; `tokenizers` picks one at random",
                stacklevel=5,
            )


@dataclass(frozen=True, slots=True)
class _MustStayAnchored:
    """Refuses to put text where it comes from no character, as a later stage would rewrite it."""

    step: Normalizer

    def normalize(self, text: str) -> str:
        if -1 in self.step.sources(text)[:1]:
            raise EncodeError(
                "a normalizer inserts text ahead of the first character (a Replace that matches "
                "the empty string there, or an empty Prepend), and a later stage rewrites it: "
                "`tokenizers` crashes or doubles that text. Use a Prepend that is not empty"
            )
        return self.step.normalize(text)

    def sources(self, text: str) -> Origins:
        return self.step.sources(text)


def guarded(
    normalizers: Sequence[spec.Normalizer],
    description: spec.Spec,
    build: Callable[[spec.Normalizer], Normalizer],
) -> tuple[Normalizer, ...]:
    """The normalizers, built. One that could make the reference crash refuses such a text."""
    steps = []
    rewritten_later = any(isinstance(stage, spec.ByteLevel) for stage in description.pre_tokenizers)
    for stage in reversed(normalizers):
        step = build(stage)
        steps.append(_MustStayAnchored(step) if rewritten_later and _may_unanchor(stage) else step)
        rewritten_later = rewritten_later or not isinstance(stage, spec.Replace | spec.Prepend)
    return tuple(reversed(steps))


def _may_unanchor(stage: spec.Normalizer) -> bool:
    if isinstance(stage, spec.Replace) and stage.content:
        return compiled(stage.pattern).may_match_empty()
    return stage == spec.Prepend("")
