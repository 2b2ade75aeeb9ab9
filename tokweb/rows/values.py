"""The value of one field, as JSON, a DataFrame or a spreadsheet's cell may hold it."""

import ast
import json
import re
import warnings
from collections.abc import Mapping
from typing import Any

from tokweb.errors import TokwebError
from tokweb.results.words import quoted

_KINDS = {
    str: "text",
    list: "a list",
    dict: "an object",
    bool: "true or false",
    int: "a number",
    float: "a number",
    type(None): "null",
}


class BadRow(TokwebError, ValueError):
    """One row cannot be read. In a data set it becomes a finding, and the run goes on."""


def from_frame(value: Any) -> Any:
    """A DataFrame holds arrays where JSON has lists, and NaN or NA where it has null."""
    if value is None or isinstance(value, str | list | dict):
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, tuple):
        return list(value)
    return None if str(value) in ("nan", "<NA>") else value


def deeply_from_frame(value: Any) -> Any:
    """`from_frame` at every depth."""
    value = from_frame(value)
    if isinstance(value, list):
        return list(map(deeply_from_frame, value))
    if isinstance(value, Mapping):
        return {key: deeply_from_frame(part) for key, part in value.items()}
    return value


def is_blank(value: Any) -> bool:
    """Whether a field holds nothing. A table gives every row every column."""
    return value is None or (isinstance(value, str | list | dict) and not value)


def kind_of(value: Any) -> str:
    """For a message."""
    return _KINDS.get(type(value), f"of type {type(value).__name__}")


def as_text(name: str, value: Any) -> str:
    """Null is an empty text."""
    _refuse_column(name, value)
    if value is not None and not isinstance(value, str):
        raise BadRow(f"{name} is {kind_of(value)}, not text")
    return value or ""


def as_list(name: str, value: Any) -> list[Any]:
    """A list, or one that is written in a cell."""
    value = _from_cell(name, value, "a list")
    _refuse_column(name, value)
    if value is not None and not isinstance(value, list):
        raise BadRow(f"{name} is {kind_of(value)}, not a list")
    return value or []


def as_object(name: str, value: Any) -> dict[str, Any]:
    """An object, or one that is written in a cell."""
    value = deeply_from_frame(_from_cell(name, value, "an object"))
    if value is not None and not isinstance(value, dict):
        raise BadRow(f"{name} is {kind_of(value)}, not an object")
    return value or {}


def as_integers(name: str, value: Any) -> list[int]:
    """A list of ids, labels or flags."""
    numbers = as_list(name, value)
    if set(map(type, numbers)) - {int}:
        odd = next(number for number in numbers if type(number) is not int)
        raise BadRow(f"{name} holds {quoted(str(odd), 20)}, which is not an integer")
    if numbers and max(max(numbers), -min(numbers)) >= 2**63:
        raise BadRow(f"{name} holds a number of more than 64 bits")
    return numbers


def as_mask(name: str, value: Any) -> list[int]:
    """A list of 0 and 1, or of false and true."""
    flags = as_list(name, value)
    if odd := [flag for flag in flags if flag not in (0, 1)]:
        raise BadRow(f"{name} holds {quoted(str(odd[0]), 20)}, which is neither 0 nor 1")
    return flags


def _from_cell(name: str, value: Any, expected: str) -> Any:
    """A cell holds JSON or, as pandas writes it, Python's notation."""
    if not isinstance(value, str):
        return value
    if not value.strip():
        return None
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(value.strip())
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        problem = f"is not {expected}, in JSON or Python: {quoted(value)}"
        if re.search(r"\}\n \{'|\A\[ *-?\d+ +-?\d", value):
            problem = "is a printed NumPy array: in pandas, save as Parquet or JSON Lines"
        raise BadRow(f"{name} {problem}") from None


def _refuse_column(name: str, value: Any) -> None:
    if isinstance(value, dict) and "0" in value:
        raise BadRow(f'{name} holds a whole column: in pandas, save with orient="records"')
