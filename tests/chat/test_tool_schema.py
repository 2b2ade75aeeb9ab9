import json
from enum import Enum
from typing import Any, Literal

import pytest

from tokweb.chat import ChatError
from tokweb.chat.tool_schema import tool_schema


class Unit(Enum):
    CELSIUS = "c"
    KELVIN = 0


def forecast(
    town: str,
    unit: Unit,
    days: int | float | None,
    hours: list[tuple[int, str]] | str,
    extra: dict[str, Any],
    sky: Literal["sun", "rain"] = "sun",
    tone: str | None = None,
) -> list[float]:
    """Look ahead.

    It may be wrong.

    Args:
        town: Its name,
            in any language.
        unit: Of warmth.
        days: How many.

        hours: Which.
        extra: The rest.
        sky: The hope.
        tone: The manner (choices: ["dry", " warm"])
    Returns:
        Degrees.
    Raises:
        ValueError: Never.
    """


def now():
    """Tell the time."""


def book(city: str, nights: int, note: str = "", late: bool = False) -> str:
    """Book a room.

    Args:
        city (str): Where, in this
            format: Oslo, Norway.
            nights: are counted apart.
        nights (int, optional) : Not an argument's line.
        nights(int):
            How many.
        note (Optional[str]): See
        https://example.org for more.
      late (bool): Whether it is (choices: [true, false])

    Returns:
        str: The booking.
        Args: are echoed.
    """


def inline(city: str) -> str:
    """Find a town.

    Args:
        city: Its name.

    Returns: Its place.
    """


@pytest.mark.slow
@pytest.mark.parametrize("function", [forecast, now, book, inline])
def test_the_schema_is_that_of_transformers(function):
    from transformers.utils import get_json_schema

    assert json.dumps(tool_schema(function)) == json.dumps(get_json_schema(function))


def test_a_function_that_cannot_be_described():
    def vague(town):
        """Look."""

    with pytest.raises(ChatError, match=r"vague .* town has no type hint"):
        tool_schema(vague)
