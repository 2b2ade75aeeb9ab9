"""A changeable object that holds one frozen spec value."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, overload
from weakref import WeakSet

from tokweb.errors import SettingError
from tokweb.formats.tokenizer_json import layout
from tokweb.handles import reprs
from tokweb.spec import UnicodeForm
from tokweb.spec.components import name_of, settings_of

Value = TypeVar("Value")
T = TypeVar("T")


class User(Protocol):
    """A Sequence that contains a handle, or the place in a tokenizer that it was assigned to."""

    def _refresh(self) -> None:
        """Take up the handle's new value."""


class Handle(Generic[Value]):
    """A stage or a model. A subclass that sets `_noun` heads a family, such as the normalizers."""

    _noun: ClassVar[str] = "stage"
    _family: ClassVar[type[Any]]
    _classes: ClassVar[dict[object, type[Any]]]
    """The family's class for each type of spec value."""

    def __init_subclass__(cls, holds: object = None) -> None:
        super().__init_subclass__()
        if not cls.__module__.startswith("tokweb."):
            raise cls._refusal(cls.__name__)
        if "_noun" in vars(cls):
            cls._family, cls._classes = cls, {}
        if holds is not None:
            cls._classes[holds] = cls

    def __init__(self, value: Value) -> None:
        self._value = value
        self._users: WeakSet[User] = WeakSet()

    @classmethod
    def _around(cls, value: Any) -> Self:
        """A handle on `value`. One that `tokenizers` has no class for gets the family's own."""
        # The four normal forms share one type of value, and have a class each.
        key = value if isinstance(value, UnicodeForm) else type(value)
        return _restored(cls._classes.get(key, cls), value)  # type: ignore[no-any-return]

    @classmethod
    def _checked(cls, handle: object) -> Self:
        """`handle`, if it is of this family."""
        if isinstance(handle, cls):
            return handle
        kind = handle if isinstance(handle, type) else type(handle)
        module = cls.__module__
        if issubclass(kind, cls):
            raise TypeError(f"{kind.__name__} is a class: call it, as in {kind.__name__}()")
        if issubclass(kind, Handle):
            raise TypeError(f"{kind.__name__} is a {kind._noun}; a {cls._noun} is from {module}")
        if kind.__module__.startswith("tokenizers"):
            raise TypeError(f"this {kind.__name__} is from `tokenizers`: import it from {module}")
        if kind.__module__ == "builtins":
            raise TypeError(f"expected a {cls._noun} from {module}, not {kind.__name__}")
        raise cls._refusal(kind.__name__)

    @classmethod
    def _refusal(cls, name: str) -> SettingError:
        return SettingError(
            f"{name} is a custom {cls._noun}, and tokweb runs no stage written in Python: "
            "combine the built-in ones (Replace and Split take a Regex), or call your own code "
            "before encode or after decode"
        )

    @property
    def spec(self) -> Value:
        """The frozen value inside. Setting it changes every tokenizer that uses this object."""
        return self._value

    @spec.setter
    def spec(self, value: Value) -> None:
        old, self._value = self._value, value
        try:
            self._tell_users()
        except Exception:
            # A tokenizer refused the change, so the others must not keep it either.
            self._value = old
            self._tell_users()
            raise

    def _tell_users(self) -> None:
        for user in list(self._users):
            user._refresh()

    def __setattr__(self, name: str, value: object) -> None:
        if not (name.startswith("_") or hasattr(getattr(type(self), name, None), "__set__")):
            raise AttributeError(f"{self._name} has no setting {name!r}: {self._settings_hint()}")
        super().__setattr__(name, value)

    def _settings(self) -> dict[str, Any]:
        fields = (field for field in vars(type(self)).values() if isinstance(field, Field))
        return {field.name: getattr(self, field.name) for field in fields}

    def _settings_hint(self) -> str:
        names = self._settings()
        return f"it has {', '.join(names)}" if names else "it has none that can be set"

    @property
    def _name(self) -> str:
        return name_of(self._value) if self._is_unnamed else type(self).__name__

    @property
    def _is_unnamed(self) -> bool:
        """Whether the value comes from another format, and has no class in `tokenizers`."""
        return type(self) is self._family

    def _written(self) -> dict[str, Any]:
        """This stage's object in tokenizer.json."""
        raise NotImplementedError

    def __repr__(self) -> str:
        if self._is_unnamed:
            return reprs.call(self._name, settings_of(self._value))
        return reprs.of_object(self._written())

    def __getstate__(self) -> bytes:
        """The JSON, which programs written for `tokenizers` read a stage's settings from."""
        return layout.render(self._written(), pretty=False).encode()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (type(self), self._value)


def _restored(kind: type[Any], value: object) -> Any:
    handle = object.__new__(kind)
    Handle.__init__(handle, value)
    return handle


@dataclass
class Field(Generic[T]):
    """A handle's attribute, kept in a field of its spec value.

    `check` turns what is assigned into what the spec holds, and `show` goes the other way.
    `stored_as` names the spec's field, if it differs from the attribute.
    """

    check: Callable[[str, Any], Any]
    stored_as: str = ""
    show: Callable[[Any], T] = lambda value: value

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.stored_as = self.stored_as or name

    @overload
    def __get__(self, handle: None, owner: type) -> Self: ...
    @overload
    def __get__(self, handle: Handle[Any], owner: type) -> T: ...
    def __get__(self, handle: Handle[Any] | None, owner: type) -> Self | T:
        return self if handle is None else self.show(getattr(handle.spec, self.stored_as))

    def __set__(self, handle: Handle[Any], value: T) -> None:
        handle.spec = replace(handle.spec, **{self.stored_as: self.check(self.name, value)})
