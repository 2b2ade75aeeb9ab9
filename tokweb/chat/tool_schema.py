"""A Python function as the JSON schema of a tool, in the form that transformers gives it."""

import inspect
import json
import re
from collections.abc import Callable, Sequence
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from tokweb.chat.errors import ChatError

Schema = dict[str, Any]

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
_TYPES = {**_SCALARS, list: "array", tuple: "array", dict: "object"}
_MEDIA = {"PIL.Image.Image": "image", "torch.Tensor": "audio"}
_HEADING = re.compile(r"Args:|Returns:|Raises:")
# A name, perhaps its type in brackets, and a colon.
_ARGUMENT = re.compile(r"([ \t]*)(\w+)(?:[ \t]*\([^()]*\))?:")
_CHOICES = re.compile(r"\(choices:(.*)\)$", re.IGNORECASE)


def tool_schema(function: Callable[..., Any]) -> Schema:
    """Types come from the hints, and descriptions from a docstring in Google's style."""
    try:
        return {"type": "function", "function": _describe(function)}
    except ValueError as error:
        raise ChatError(
            f"the tool {function.__name__} cannot be described: {error}. Mend that, or pass its "
            "JSON schema instead"
        ) from None


def _describe(function: Callable[..., Any]) -> Schema:
    docstring = inspect.getdoc(function)
    if not docstring:
        raise ValueError("it has no docstring")
    summary = _HEADING.split(docstring)[0]
    descriptions = _arguments(_section(docstring, "Args", until="Returns:|Raises:") or "")

    hints = get_type_hints(function)
    properties: Schema = {}
    required = []
    for at, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
        if name not in hints:
            if at == 0 and name in ("self", "cls"):
                continue
            raise ValueError(f"{name} has no type hint")
        if name not in descriptions:
            raise ValueError(f"{name} is missing from the docstring's Args")
        properties[name] = schema = _schema(hints[name])
        description = descriptions[name]
        if choices := _CHOICES.search(description):
            schema["enum"] = [c.strip() if type(c) is str else c for c in json.loads(choices[1])]
            description = description[: choices.start()].strip()
        schema["description"] = description
        if parameter.default is parameter.empty:
            required.append(name)

    parameters: Schema = {"type": "object", "properties": properties}
    if required:
        parameters["required"] = required
    tool = {"name": function.__name__, "description": summary.strip(), "parameters": parameters}
    try:
        tool["return"] = result = _schema(hints["return"])
    except (KeyError, ValueError):  # The model never writes the result, so the tool still works.
        return tool
    if (returned := _section(docstring, "Returns", until="Raises:")) is not None:
        result["description"] = returned.strip()
    return tool


def _section(docstring: str, heading: str, until: str) -> str | None:
    """What follows a heading that has a line to itself."""
    parts = re.split(rf"(?m)^[ \t]*{heading}:\n", docstring, maxsplit=1)
    return re.split(until, parts[1])[0] if parts[1:] else None


def _arguments(section: str) -> dict[str, str]:
    """Each description by its name. A line that is indented further continues one, colon or not."""
    lines_of: dict[str, list[str]] = {}
    lines: list[str] = []
    deeper: tuple[str, ...] = ()
    for line in section.split("\n"):
        if (opening := _ARGUMENT.match(line)) and not line.startswith(deeper):
            indent, name = opening.groups()
            deeper = (indent + " ", indent + "\t")
            lines = lines_of[name] = [line[opening.end() :]]
        else:
            lines.append(line)
    return {name: " ".join(filter(None, map(str.strip, lines_of[name]))) for name in lines_of}


def _schema(hint: Any) -> Schema:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is Any:
        return {}
    if origin is Literal:
        return _one_of(arguments)
    if origin in (Union, UnionType):
        return _union(arguments)
    if isinstance(hint, type) and issubclass(hint, Enum):
        return _one_of([member.value for member in hint])
    kind = origin or hint
    name = _TYPES.get(kind) or _MEDIA.get(f"{kind.__module__}.{getattr(kind, '__name__', '')}")
    if name is None or (kind is tuple and (len(arguments) == 1 or ... in arguments)):
        raise ValueError(f"{hint!r} has no JSON schema")
    schema: Schema = {"type": name}
    if kind is list and arguments:
        schema["items"] = _schema(arguments[0])
    elif kind is tuple and arguments:
        schema["prefixItems"] = list(map(_schema, arguments))
    elif kind is dict and len(arguments) == 2:
        schema["additionalProperties"] = _schema(arguments[1])
    return schema


def _one_of(values: Sequence[Any]) -> Schema:
    if not values or any(type(value) not in _SCALARS for value in values):
        raise ValueError(f"{list(values)!r} is not a choice of JSON values")
    names = list(dict.fromkeys(_SCALARS[type(value)] for value in values))
    return {"type": names if names[1:] else names[0], "enum": list(values)}


def _union(hints: Sequence[Any]) -> Schema:
    options = [_schema(hint) for hint in hints if hint is not NoneType]
    if len(options) == 1:
        schema = options[0]
    elif all(list(option) == ["type"] for option in options):
        names = sorted({option["type"] for option in options})
        schema = {"type": names if names[1:] else names[0]}
    else:
        schema = {"anyOf": options}
    return {**schema, "nullable": True} if NoneType in hints else schema
