"""What is asked of a port, and what can come back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

Request = dict[str, Any]
"""`{"text"}` or `{"text", "pair", "add_special_tokens"}` asks for ids, and `{"ids"}` for text."""
Answer = list[int] | str


class Trouble(NamedTuple):
    """Something other than an answer: a name for it, and a sentence."""

    cause: str
    detail: str


class Reply(NamedTuple):
    """An answer, or the trouble that came in its place. Noise may come beside an answer."""

    answer: Answer | None = None
    trouble: Trouble | None = None
    noise: Trouble | None = None


class Port(ABC):
    gave_up: str | None = None
    """Why no more is asked, once that is so."""

    @abstractmethod
    def ask(self, request: Request) -> Reply | None:
        """None if the port was given up on."""

    def ask_each(
        self, requests: Sequence[Request], on_progress: Callable[[float], object]
    ) -> list[Reply | None]:
        replies = []
        for done, request in enumerate(requests):
            on_progress(done / len(requests))
            replies.append(self.ask(request))
        return replies


def as_answer(request: Request, value: Any) -> Answer | None:
    """`value`, if it is the kind of thing that `request` asks for."""
    if "ids" in request:
        return value if isinstance(value, str) else None
    return as_ids(value)


def as_ids(value: Any) -> list[int] | None:
    """Some languages write every number as a float, so a whole one counts. A bool does not."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        return None
    numbers = [each.tolist() if hasattr(each, "tolist") else each for each in value]
    if all(type(each) is int or (type(each) is float and each.is_integer()) for each in numbers):
        return list(map(int, numbers))
    return None


def not_an_answer(request: Request, shown: str) -> Trouble:
    if "ids" in request:
        return Trouble("not text", f"The port answered {shown}, which is not a string.")
    # Go, for one, writes an empty list as `null`.
    wanted = "a list of whole numbers, such as [1, 2], or [] for none"
    return Trouble("not ids", f"The port answered {shown}, which is not {wanted}.")
