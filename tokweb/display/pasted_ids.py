"""Ids as people paste them: lists, tensors, arrays and whole printed encodings."""

import re

from tokweb.errors import DecodeError

# The fields that may hold the ids, the surest first. vLLM prints its output's ids as `token_ids`
# after the prompt's, and `tokens` holds ids for a server but strings for `tokenizers`.
_IDS_FIELDS = tuple(
    re.compile(rf"""\b{name}["']?\s*[:=]\s*+(?!null\b|None\b)""")
    for name in ("(?:input_)?ids", "prompt_token_ids", "token_ids", "tokens", "labels")
)
# Some servers give an object for each token: [{"id": 1, "piece": "a"}].
_TOKEN_OBJECT = re.compile(r"""\{\s*["']id["']\s*:\s*([0-9]+)""")
_NEXT_FIELD = re.compile(r"""["']?\b[A-Za-z_]\w*["']?\s*[:=]""")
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
# An empty row inside a batch, the end of a row, or a value.
_ITEM = re.compile(r"""(?<=[\[,])\s*\[\s*\]|\]|[^\s,;()\[\]{}"']+""")
_NUMBER = re.compile(r"([-+]?[0-9]{1,20}(?:\.[0-9]*)?(?:[eE][-+]?[0-9]{1,2})?)[nLu]?")


def parse_rows(text: str) -> list[list[int]]:
    """One list for each bracketed row. Negative values, such as the label -100, are kept."""
    rows: list[list[int]] = []
    row: list[int] = []
    for item in (*_ITEM.findall(_only_ids(text)), "]"):
        if not item.endswith("]"):
            row.append(_number(item))
        elif row or item != "]":
            rows.append(row)
            row = []
    return rows


def parse_ids(text: str) -> list[int]:
    """All the rows, one after another."""
    return [token_id for row in parse_rows(text) for token_id in row]


def _only_ids(text: str) -> str:
    field = next(filter(None, (name.search(text) for name in _IDS_FIELDS)), None)
    text = text[field.end() :] if field else text
    if text.lstrip("[ \t\r\n").startswith("{") and (ids := _TOKEN_OBJECT.findall(text)):
        return " ".join(ids)
    text = _NOISE.sub(" ", text)
    return _NEXT_FIELD.split(text, maxsplit=1)[0] if field else text


def _number(item: str) -> int:
    if item in ("...", "…"):
        raise DecodeError("These ids were printed with a gap (...). Print them with .tolist().")
    match = _NUMBER.fullmatch(item)
    if match is None or not float(match[1]).is_integer():
        raise DecodeError(f"“{item[:40]}” is not an id. Paste whole numbers, such as [1, 2, 3].")
    return int(match[1]) if match[1].lstrip("+-").isdigit() else int(float(match[1]))
