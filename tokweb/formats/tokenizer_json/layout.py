"""JSON text in the reference's layout. Big tables are joined in C, where `json` would loop."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from json.encoder import encode_basestring as string

__all__ = ["Pairs", "render", "string"]


@dataclass(frozen=True, slots=True)
class Pairs:
    """Two columns of JSON text: a list of two-item lists, or an object's keys and values."""

    firsts: Iterable[str]
    seconds: Iterable[str]
    as_object: bool = False


def render(value: object, *, pretty: bool, depth: int = 0) -> str:
    here, inner, innermost = ("\n" + "  " * (depth + n) if pretty else "" for n in range(3))
    colon = ": " if pretty else ":"
    brackets = "[]"
    if isinstance(value, Pairs):
        rows = zip(value.firsts, value.seconds, strict=True)
        if value.as_object:
            brackets, items = "{}", map(colon.join, rows)
        else:
            items = map(f"[{innermost}%s,{innermost}%s{inner}]".__mod__, rows)
        body = f",{inner}".join(items)
    elif isinstance(value, dict):
        brackets = "{}"
        body = f",{inner}".join(
            string(key) + colon + render(item, pretty=pretty, depth=depth + 1)
            for key, item in value.items()
        )
    elif isinstance(value, list | tuple):
        body = f",{inner}".join(render(item, pretty=pretty, depth=depth + 1) for item in value)
    else:
        return json.dumps(value, ensure_ascii=False)
    return f"{brackets[0]}{inner}{body}{here}{brackets[1]}" if body else brackets
