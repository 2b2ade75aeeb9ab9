"""The five places of a tokenizer that hold a handle, and how each writes itself into the spec."""

from dataclasses import replace
from typing import Any

from tokweb import spec
from tokweb.handles.handle import Handle
from tokweb.interface.wiring import Wiring

# A spec without these stages has None, because an empty Sequence of them acts otherwise.
_NONE_IF_ABSENT = ("post_processors", "decoders")


class Slot:
    """Keeps the spec's `field` equal to the handle that was last assigned or read."""

    def __init__(self, wiring: Wiring, field: str, family: type[Any]) -> None:
        self._wiring, self._field, self._family = wiring, field, family
        self._handle: Any = None
        self._agreed: object = self
        """The field's value when it last matched the handle. `self` stands for no value yet."""

    def get(self) -> Any:
        if self._in_spec is not self._agreed:
            self._adopt(self._new_handle(self._in_spec))
        return self._handle

    def set(self, handle: object) -> None:
        if handle is not None or self._field == "model":
            handle = self._family._checked(handle)
        self._install(handle)
        self._adopt(handle)

    def _refresh(self) -> None:
        # If the spec has been given another value since, this handle is no longer part of it.
        if self._in_spec is self._agreed:
            self.set(self._handle)

    @property
    def _in_spec(self) -> Any:
        return getattr(self._wiring.current()[0], self._field)

    def _new_handle(self, value: Any) -> Any:
        if self._field == "model":
            return self._family._around(value)
        is_absent = value is None if self._field in _NONE_IF_ABSENT else not value
        return None if is_absent else self._family._of_steps(value)

    def _adopt(self, handle: Handle[Any] | Any) -> None:
        if self._handle is not None:
            self._handle._users.discard(self)
        self._handle, self._agreed = handle, self._in_spec
        if handle is not None:
            handle._users.add(self)

    def _install(self, handle: Any) -> None:
        if self._field == "model":
            self._wiring.update(lambda old: _with_model(old, handle.spec))
        else:
            absent = None if self._field in _NONE_IF_ABSENT else ()
            self._wiring.change(**{self._field: absent if handle is None else handle._steps})


def _with_model(old: spec.Spec, model: spec.Model) -> spec.Spec:
    if _vocabulary(model) is _vocabulary(old.model):
        return replace(old, model=model)
    # Added tokens are numbered afresh, as after saving and loading, so that no id is given twice.
    return replace(
        old,
        model=model,
        added_tokens=tuple(replace(token, id=None) for token in old.added_tokens),
        provenance=replace(old.provenance, written_ids={}),
    )


def _vocabulary(model: spec.Model) -> object:
    return model.pieces if isinstance(model, spec.Unigram) else model.vocab
