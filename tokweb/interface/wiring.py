"""A tokenizer's state: its spec, and the pipeline that runs it.

A change reuses what it leaves alone: the model, or the whole pipeline. Added tokens are gathered
until the pipeline is next needed. Earlier results still read the old pipeline, so the new tokens go
into a layer above its tables. The spec lists them only when it is asked for, since that copies its
tuple of all added tokens.
"""

from collections.abc import Callable, MutableMapping
from copy import copy
from dataclasses import fields, replace
from threading import RLock
from typing import Any, Self

from tokweb.pipeline.added_tokens import AddedVocabulary
from tokweb.pipeline.layers import branched, rough_size
from tokweb.pipeline.pipeline import Pipeline
from tokweb.pipeline.reference_faults import warn_of_ambiguous_tokens
from tokweb.spec import Added, Spec
from tokweb.speedups import build_model, build_pipeline

_UNREAD = {"post_processors", "padding", "truncation", "roles", "provenance", "chat_templates"}
_READ_BY_THE_PIPELINE = [field.name for field in fields(Spec) if field.name not in _UNREAD]
# A change reads the spec and writes another, so two at once would lose one of them.
_CHANGING = RLock()


class Wiring:
    """A spec and the pipeline that runs it. Threads may share one."""

    added: AddedVocabulary
    """The pipeline's added tokens, and those gathered since."""
    _has_gathered: bool
    _unlisted: MutableMapping[int, Added]
    """The added tokens that the spec lacks, numbered in order."""

    def __init__(self, spec: Spec) -> None:
        self._unlisted = {}
        self._wire(spec, build_pipeline(spec, build_model(spec.model)))

    def running(self) -> tuple[Spec, Pipeline]:
        """All that encoding needs. This spec's `added_tokens` may lack the latest."""
        if self._has_gathered:
            with _CHANGING:
                spec, pipeline = self._wired
                if self._has_gathered:
                    self._wire(spec, build_pipeline(spec, pipeline.model, self.added))
        return self._wired

    def current(self) -> tuple[Spec, Pipeline]:
        """The whole spec, and its pipeline."""
        with _CHANGING:
            spec, pipeline = self.running()
            if self._unlisted:
                spec = replace(spec, added_tokens=(*spec.added_tokens, *self._unlisted.values()))
                self._wired, self._unlisted = (spec, pipeline), {}
            return spec, pipeline

    def change(self, spec: Spec | None = None, /, **changes: Any) -> None:
        """Go on with `spec`, or with the present one, after `changes` to its fields."""
        with _CHANGING:
            is_setting = spec is None and changes.keys() <= _UNREAD
            old, pipeline = self.running() if is_setting else self.current()
            new = replace(spec or old, **changes)
            if any(getattr(new, name) is not getattr(old, name) for name in _READ_BY_THE_PIPELINE):
                # Always a new pipeline, because earlier results read their details from the old.
                model = pipeline.model if new.model is old.model else build_model(new.model)
                pipeline = build_pipeline(new, model)
            self._wire(new, pipeline)

    def update(self, rewrite: Callable[[Spec], Spec]) -> None:
        """For a change that depends on the spec: no other gets in between reading and writing."""
        with _CHANGING:
            self.change(rewrite(self.current()[0]))

    def add_tokens(self, tokens: list[Added]) -> int:
        with _CHANGING:
            if self.added is self._wired[1].added:
                self.added, self._unlisted = self.added.copy(), branched(self._unlisted)
            clashes = self.added.possible_clashes
            changes = self.added.add(tokens)
            self._unlisted.update(enumerate(changes, rough_size(self._unlisted)))
            self._has_gathered |= bool(changes)
            if self.added.possible_clashes > clashes:
                # Wire them in first, in case the program has made warnings into errors.
                warn_of_ambiguous_tokens(self.running()[1].added)
            return len(changes)

    def copy(self) -> Self:
        with _CHANGING:
            # Wired anew, each of the two branches the tables before it adds to them.
            self._wire(*self.running())
            return copy(self)

    def _wire(self, spec: Spec, pipeline: Pipeline) -> None:
        self._wired = spec, pipeline
        self.added = pipeline.added
        self._has_gathered = False
