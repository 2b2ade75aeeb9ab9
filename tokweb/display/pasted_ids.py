"""Ids as people paste them: lists, tensors, arrays and whole printed encodings."""

import re
from dataclasses import dataclass

from tokweb.errors import DecodeError

# The fields that may hold the ids, the surest first. vLLM prints its output's ids as `token_ids`
# after the prompt's, and `tokens` holds ids for a server but strings for `tokenizers`.
IDS_FIELDS = ("input_ids", "ids", "prompt_token_ids", "token_ids", "tokens", "labels")
# Strings are matched so that what stands in them is passed over. A tensor's own words are no field.
_STRUCTURE = re.compile(
    r"""
      (?P<quote>["']?)\b(?!(?:shape|size|dtype|device|requires_grad|grad_fn|numpy|Tensor)\b)
      (?P<name>[A-Za-z_]\w*+)(?P=quote)\s*+[:=]\s*+
    | (?<!\w)(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')
    | (?P<opens>[(\[{]) | (?P<closes>[)\]}])
    """,
    re.VERBOSE,
)
# Some servers give an object for each token: [{"id": 1, "piece": "a"}].
_TOKEN_OBJECT = re.compile(r"""\{\s*["']id["']\s*:\s*([0-9]+)""")
_NOISE = re.compile(
    r"""
      \b(?:shape|size)\s*=\s*\([^()]*\)
    | \b(?:dtype|device|requires_grad|grad_fn)\s*=\s*(?:'[^']*'|"[^"]*"|[\w.<>:]+)
    | \b\w*Array\s*\(\d+\)(?=\s*\[)            # a JavaScript console: Int32Array(3) [1, 2, 3]
    | \A\s*\(\d+\)(?=\s*\[)                    # and (3) [1, 2, 3]
    | (?<![\w.])[A-Za-z_][\w.]*+!?(?=\s*[(\[{])  # tensor(, np.int64(, vec![
    | <tf\.Tensor: | \bnumpy\s*= | >\s*\Z
    """,
    re.VERBOSE,
)
_LIST_START = re.compile(r"[\w\s.(]*+\[[\s\[]*+[0-9]++[,\s]")
# An empty row, the end of a row, or a value.
_ITEM = re.compile(r"""\[\s*\]|\]|[^\s,;()\[\]{}"']+""")
_NUMBER = re.compile(r"([-+]?[0-9]{1,20}(?:\.[0-9]*)?(?:[eE][-+]?[0-9]{1,2})?)[nLu]?")


@dataclass(frozen=True, slots=True)
class Paste:
    """What was pasted, divided into the ids and the fields that stand beside them."""

    ids_field: str | None
    """None for ids that came under no name."""
    ids: list[str]
    others: dict[str, list[str]]
    """Like `ids`, each field has a value for every record, since a list of dicts repeats it."""


@dataclass(slots=True)
class _Field:
    name: str
    depth: int
    start: int
    end: int | None = None


def divide(text: str) -> Paste:
    """Fields deeper than the ids, such as those of an overflow window, are left out."""
    fields = [f for f in _fields(text) if not text.startswith(("null", "None"), f.start)]
    first = next((f for name in IDS_FIELDS for f in fields if f.name == name), None)
    if first is None:
        return Paste(None, [text], {})
    values: dict[str, list[str]] = {}
    for field, inner in zip(fields, [*fields[1:], None], strict=True):
        # A field such as `inputs` only wraps others, which stand for it.
        wraps = inner and (field.end is None or inner.start < field.end)
        if field.depth == first.depth or (field.depth < first.depth and not wraps):
            values.setdefault(field.name, []).append(text[field.start : field.end])
    unnamed = text[: text.rfind("]", 0, fields[0].start) + 1]
    if first.name == "labels" and _LIST_START.match(unnamed):
        return Paste(None, [unnamed], values)
    return Paste(first.name, values.pop(first.name), values)


def rows_in(values: list[str]) -> list[list[int]]:
    """One list for each bracketed row. Negative values, such as the label -100, are kept."""
    rows: list[list[int]] = []
    row: list[int] = []
    for value in values:
        for item in (*_ITEM.findall(_only_numbers(value)), "]"):
            if not item.endswith("]"):
                row.append(_number(item))
            elif row or item != "]":
                rows.append(row)
                row = []
    return rows


def parse_rows(text: str) -> list[list[int]]:
    """The rows of ids, whatever stands beside them."""
    return rows_in(divide(text).ids)


def _fields(text: str) -> list[_Field]:
    """A field's value runs to the next field beside it, or to the end of the brackets around it."""
    fields: list[_Field] = []
    unended: list[_Field] = []
    depth = 0
    for found in _STRUCTURE.finditer(text):
        if (found["name"] or found["closes"]) and unended and unended[-1].depth == depth:
            unended.pop().end = found.start()
        if found["name"]:
            fields.append(_Field(found["name"].lower(), depth, found.end()))
            unended.append(fields[-1])
        depth += bool(found["opens"]) - bool(found["closes"])
    return fields


def _only_numbers(value: str) -> str:
    if value.lstrip("[ \t\r\n").startswith("{") and (ids := _TOKEN_OBJECT.findall(value)):
        return " ".join(ids)
    return _NOISE.sub(" ", value.rstrip(", \t\r\n"))


def _number(item: str) -> int:
    if item in ("...", "…"):
        raise DecodeError("These ids were printed with a gap (...). Print them with .tolist().")
    match = _NUMBER.fullmatch(item)
    if match is None or not float(match[1]).is_integer():
        raise DecodeError(f"“{item[:40]}” is not an id. Paste whole numbers, such as [1, 2, 3].")
    return int(match[1]) if match[1].lstrip("+-").isdigit() else int(float(match[1]))
