"""How rows are to be read, trained on and cut."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from tokweb.errors import SettingError
from tokweb.interface import arguments

TrainOn = Literal["assistant", "last", "each", "all"]
TooLong = Literal["drop", "cut"]
LongRows = Literal["drop", "cut", "keep"]


@dataclass(frozen=True, kw_only=True)
class RowOptions:
    """The arguments that `audit` and `prepare` share, as far as they bear on one row."""

    field: str | None = None
    template: str | None = None
    variables: Mapping[str, Any] | None = None
    add_eos: bool = True
    train_on: TrainOn = "assistant"
    max_length: int | None = None
    too_long: TooLong = "drop"
    prompt_as_chat: bool | None = None
    """Whether a prompt and its answer, both strings, are a chat. None: if `template` is given."""

    def __post_init__(self) -> None:
        arguments.choice("train_on", self.train_on, get_args(TrainOn))
        arguments.choice("too_long", self.too_long, get_args(TooLong))
        if self.max_length is not None:
            object.__setattr__(self, "max_length", arguments.count("max_length", self.max_length))
            if self.max_length < 1:
                raise SettingError("max_length must be at least 1")
        if not isinstance(self.variables, Mapping | None):
            raise TypeError('variables is a dict, such as {"enable_thinking": False}')

    @property
    def long_rows(self) -> LongRows:
        """What becomes of a row that is too long."""
        return self.too_long

    def is_past_the_limit(self, length: int) -> bool:
        """Whether a sequence of this length has more ids than `max_length`."""
        return self.max_length is not None and length > self.max_length
