"""The short notation of `TemplateProcessing`, such as `[CLS] $A [SEP] $B:1`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from tokweb import spec
from tokweb.errors import SettingError
from tokweb.handles import checks
from tokweb.interface import arguments

Slots = tuple[spec.TextSlot | spec.TokenSlot, ...]
Table = dict[str, spec.TokenSlot]

_PIECE = re.compile(
    r"(?:\$(?:(?P<text>[AaBb]?)|\+?(?P<number>[0-9]+))|(?P<name>(?!\$)[^:]*))"
    r"(?::\+?(?P<type_id>[0-9]+))?"
)


def read_table(special_tokens: Iterable[Any]) -> Table:
    """The tokens that a template may name."""
    return {slot.name: slot for slot in map(_entry, special_tokens)}


def _entry(entry: Any) -> spec.TokenSlot:
    match entry:
        case (str(token), id) | (id, str(token)):
            token = checks.text("a special token", token)
            return spec.TokenSlot(token, (checks.token_id(token, id),), (token,))
        case {"id": str(name), "ids": [*ids], "tokens": [*tokens]}:
            if len(ids) != len(tokens):
                raise SettingError(f"{name!r} has {len(ids)} ids for {len(tokens)} tokens")
            return spec.TokenSlot(
                name,
                tuple(checks.token_id(name, id) for id in ids),
                tuple(checks.text("each of tokens", token) for token in tokens),
            )
    raise TypeError(
        'each of special_tokens must be a token and its id, such as ("[SEP]", 102), or a dict '
        f"with id, ids and tokens, not {entry!r}"
    )


def read_slots(name: str, template: str | Iterable[str], table: Table) -> Slots:
    """The template called `single` or `pair`."""
    pieces = template.split(" ") if isinstance(template, str) else template
    slots = tuple(_slot(name, checks.text(f"each piece of {name}", p), table) for p in pieces)
    texts = {slot.sequence for slot in slots if isinstance(slot, spec.TextSlot)}
    if name == "pair" and texts != {0, 1}:
        raise SettingError("pair must use both $A and $B")
    if name == "single" and 1 in texts:
        raise SettingError("single is for one text, so it cannot use $B")
    return slots


def _slot(name: str, piece: str, table: Table) -> spec.TextSlot | spec.TokenSlot:
    match = _PIECE.fullmatch(piece)
    if not match:
        raise SettingError(
            f"{name} has {piece!r}: a piece is $A, $B or a token, perhaps with a type id as in $B:1"
        )
    type_id = int(match["type_id"] or match["number"] or 0)
    arguments.count(f"the type id of {piece!r}", type_id, spec.ID_LIMIT)
    if match["name"] is None:
        return spec.TextSlot(int(match["text"] in ("B", "b")), type_id)
    if match["name"] not in table:
        fix = "list it in special_tokens with its id" if piece else "put one space between pieces"
        raise SettingError(f"{name} uses the unknown token {match['name']!r}: {fix}")
    return replace(table[match["name"]], type_id=type_id)


def write_slots(slots: Slots) -> str:
    """The notation that `read_slots` reads."""
    names = ("$" + "AB"[s.sequence] if isinstance(s, spec.TextSlot) else s.name for s in slots)
    return " ".join(f"{name}:{slot.type_id}" for name, slot in zip(names, slots, strict=True))


def table_of(template: spec.Template) -> Mapping[str, spec.TokenSlot]:
    """The tokens that a template uses."""
    return {s.name: s for s in template.single + template.pair if isinstance(s, spec.TokenSlot)}
