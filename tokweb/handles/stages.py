"""The four stages around the model. A spec keeps each as a tuple of steps."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, Generic, NoReturn, Self, TypeVar

from tokweb.errors import SaveError
from tokweb.handles import reprs
from tokweb.handles.handle import Handle

Step = TypeVar("Step")
Member = TypeVar("Member", bound="StageHandle[Any]")


class StageHandle(Handle[Step]):
    """A normalizer, a pre-tokenizer, a post-processor or a decoder."""

    _write: ClassVar[Callable[[Any], Any]]
    """The family's function in `stage_writers`."""

    def __init__(self, value: Step | None = None) -> None:
        if value is None:
            raise TypeError(f"make one of the classes in {type(self).__module__}, not their base")
        super().__init__(value)

    @classmethod
    def custom(cls, stage: object) -> NoReturn:
        """Always refuses: a tokweb tokenizer is plain data, and runs no stage written in Python."""
        raise cls._refusal(type(stage).__name__)

    @classmethod
    def _of_steps(cls, steps: tuple[Step, ...]) -> Self:
        members = [cls._around(step) for step in steps]
        return members[0] if len(members) == 1 else cls._classes[tuple](members)

    @property
    def _steps(self) -> tuple[Step, ...]:
        return (self.spec,)

    def _written(self) -> dict[str, Any]:
        if self._is_unnamed:
            raise SaveError(f"tokenizer.json has no {self._noun} like {self._name}")
        return type(self)._write(self._steps)  # type: ignore[no-any-return]


class StageSequence(StageHandle[Any], Generic[Member]):
    """Stages of one family that run in turn. Its spec value is the tuple of all their steps."""

    _key: ClassVar[str]
    """What tokenizer.json calls the list."""

    def __init__(self, members: Iterable[Member]) -> None:
        super().__init__(())
        self._members: list[Member] = []
        if isinstance(members, Handle) and not isinstance(members, StageSequence):
            raise TypeError(f"Sequence takes a list, as in Sequence([{members._name}()])")
        self._hold(members)

    def _hold(self, members: Iterable[Member]) -> None:
        flat: list[Any] = []
        for member in map(self._family._checked, members):
            flat += member._members if isinstance(member, StageSequence) else [member]
        self.spec = tuple(member.spec for member in flat)
        self._members = flat
        for member in flat:
            member._users.add(self)

    def _refresh(self) -> None:
        self.spec = tuple(member.spec for member in self._members)

    @property
    def _steps(self) -> tuple[Any, ...]:
        return tuple(self.spec)

    def __len__(self) -> int:
        return len(self._members)

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Member]:
        return iter(self._members)

    def __getitem__(self, index: int) -> Member:
        return self._members[index]

    def __setitem__(self, index: int, member: Member) -> None:
        members = self._members.copy()
        members[index] = member
        self._hold(members)

    def _settings_hint(self) -> str:
        return "set it on one of its members, such as [0]"

    def _written(self) -> dict[str, Any]:
        return {"type": "Sequence", self._key: [member._written() for member in self]}

    def __repr__(self) -> str:
        return reprs.call("Sequence", {self._key: self._members})

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._members,)
