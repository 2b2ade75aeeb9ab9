"""Write site/requests.js, the JavaScript types of the page's requests, from their Python types.

Usage: .venv/bin/python scripts/generate_request_types.py

A test fails while that file is out of date.
"""

import dataclasses
import inspect
import json
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from tokweb.page.handler import Failure, Request, every_request
from tokweb.page.inputs import Inputs
from tokweb.page.opening import Partial

TARGET = Path(__file__).parent.parent / "site" / "requests.js"

HEADER = """\
// Written by scripts/generate_request_types.py from the types in tokweb/page/. Change those.

/** @typedef {keyof Requests} RequestName */

/**
 * @template {RequestName} Name
 * @typedef {Requests[Name]["args"]} Args
 */

/**
 * @template {RequestName} Name
 * @typedef {Requests[Name]["result"]} Result
 */
"""
SCALARS = {
    NoneType: "null",
    bool: "boolean",
    bytes: "Blob",
    float: "number",
    int: "number",
    str: "string",
}


class Translator:
    """Turns Python types into TypeScript's, and gathers the records that they name."""

    def __init__(self) -> None:
        self.typedefs: dict[str, str] = {}
        self._records: dict[str, Any] = {}

    def type(self, hint: Any) -> str:
        origin, args = get_origin(hint), get_args(hint)
        if origin is Literal:
            return " | ".join(map(json.dumps, args))
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(map(self.type, args)))
        if origin is list or (origin is tuple and args[-1] is ...):
            item = self.type(args[0])
            return f"({item})[]" if " | " in item else f"{item}[]"
        if origin is tuple:
            return f"[{', '.join(map(self.type, args))}]"
        if origin is dict:
            return f"Record<string, {self.type(args[1])}>"
        if origin is Partial:
            return f"Partial<{self.type(args[0])}>"
        if is_typeddict(hint) or dataclasses.is_dataclass(hint):
            return self._record(hint)
        if hint not in SCALARS:
            raise TypeError(f"{hint} cannot go between the page and Python: say what it holds")
        return SCALARS[hint]

    def request(self, function: Request) -> str:
        hints = get_type_hints(function)
        _session, *parameters = inspect.signature(function).parameters.values()
        args = ", ".join(
            f"{each.name}{'?' * (each.default is not each.empty)}: {self.type(hints[each.name])}"
            for each in parameters
        )
        args = f"{{{args}}}" if args else "Record<string, never>"
        return f"{{args: {args}, result: {self.type(hints['return'])}}}"

    def _record(self, record: Any) -> str:
        name: str = record.__name__
        if name not in self._records:
            self._records[name] = record
            optional = getattr(record, "__optional_keys__", ())
            lines = [f"@typedef {{object}} {name}"]
            for key, hint in get_type_hints(record).items():
                lines.append(
                    f"@property {{{self.type(hint)}}} {f'[{key}]' if key in optional else key}"
                )
            self.typedefs[name] = comment(lines)
        if self._records[name] is not record:
            raise TypeError(f"two types are named {name}: {self._records[name]} and {record}")
        return name


def comment(lines: list[str]) -> str:
    return "".join(["/**\n", *(f" * {line}\n" for line in lines), " */\n"])


def source() -> str:
    """What site/requests.js should hold."""
    translator = Translator()
    for envelope in (Inputs, Failure):
        translator.type(envelope)
    requests = [
        f'  "{name}": {translator.request(function)},' for name, function in every_request().items()
    ]
    table = comment(["@typedef {{", *requests, "}} Requests"])
    typedefs = [typedef for _, typedef in sorted(translator.typedefs.items())]
    return "\n".join([HEADER, table, *typedefs, "export {};\n"])


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
