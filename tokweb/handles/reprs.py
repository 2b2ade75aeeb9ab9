"""Reprs as `tokenizers` writes them: a stage's tokenizer.json object in the form of a call."""

import json
from collections.abc import Mapping
from itertools import islice
from typing import Any

from tokweb.formats.node import printable

ITEMS_SHOWN = 99
_UNQUOTED = ("behavior", "prepend_scheme")


class Name(str):
    """A text that is shown without quotes."""


def of_object(written: Mapping[str, Any]) -> str:
    """`{"type": "Digits", "individual_digits": true}` as `Digits(individual_digits=True)`."""
    settings = {
        key: Name(value) if key in _UNQUOTED else value
        for key, value in written.items()
        if key != "type"
    }
    if "pattern" in settings:
        ((kind, source),) = written["pattern"].items()
        # Doubled backslashes would make a regex hard to read.
        settings["pattern"] = Name(f'{kind}("{printable(source)}")')
    return call(written["type"], settings)


def call(name: str, settings: Mapping[str, Any], limit: int = ITEMS_SHOWN) -> Name:
    """`name(key=value, ...)`, with at most `limit` items of each list or dict."""
    shown = ", ".join(f"{key}={_show(value, limit)}" for key, value in settings.items())
    return Name(f"{name}({shown})")


def _show(value: object, limit: int) -> str:
    match value:
        case Name():
            return value
        case str():
            return printable(json.dumps(value, ensure_ascii=False))
        case float():
            return repr(value).removesuffix(".0")
        case tuple():
            return f"({', '.join(_show(item, limit) for item in value)})"
        case Mapping():
            items = [
                f"{_show(k, limit)}:{_show(v, limit)}" for k, v in islice(value.items(), limit)
            ]
            return "{" + ", ".join(items + ["..."] * (len(value) > limit)) + "}"
        case list():
            items = [_show(item, limit) for item in value[:limit]]
            return "[" + ", ".join(items + ["..."] * (len(value) > limit)) + "]"
    return repr(value)
