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
_HEADING = re.compile(r"(Args|Returns|Raises):")
_ARGUMENT = re.compile(r"^\s*(\w+):", re.MULTILINE)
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
    summary, *rest = _HEADING.split(docstring)
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    _, *listed = _ARGUMENT.split(sections.get("Args", ""))
    descriptions = dict(zip(listed[::2], listed[1::2], strict=True))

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
        description = " ".join(filter(None, map(str.strip, descriptions[name].split("\n"))))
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
    if "Returns" in sections:
        result["description"] = sections["Returns"].strip()
    return tool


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
