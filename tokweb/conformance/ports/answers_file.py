"""Answers that were made elsewhere, and whether they belong to these vectors.

A file has a line for each case, in order: a JSON list of ids; an object with `ids`, and perhaps
`text` and `decoded`; or numbers between spaces, as in llama.cpp's `.out`.
"""

import json
import re
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from tokweb.conformance.cases import VERSION, Case, Vectors
from tokweb.conformance.ports.port import Reply, Trouble, as_ids, not_an_answer
from tokweb.errors import LoadError
from tokweb.formats import text as text_files
from tokweb.results.words import counted, quoted

_NUMBERS = re.compile(r"[\s,]*(-?[0-9]{1,20}([\s,]+|\Z))*")
_SAME_VECTORS = "Make them from the vectors of this tokenizer, with the same options and release."


class Answers(NamedTuple):
    ids: list[Reply | None]
    """For each case; None where the file has no answer that surely belongs to it."""
    decoded: list[Reply | None] | None
    faults: list[tuple[Case | None, Trouble]]
    """What is wrong with the file as a whole, and the first case at which that shows."""


class _Line(NamedTuple):
    source: str
    ids: list[int] | None
    text: str | None = None
    decoded: str | None = None

    def reply(self) -> Reply:
        if self.ids is None:
            return Reply(trouble=not_an_answer({}, quoted(self.source.strip())))
        return Reply(self.ids)


def read(data: bytes, name: str, vectors: Vectors) -> Answers:
    source = text_files.decode(text_files.to_utf8(data, name), name)
    lines = _lines(source, name, len(vectors))
    faults: list[tuple[Case | None, Trouble]] = []
    answers = [line for line in lines if line.ids is not None or line.text is not None]
    if len(lines) > len(answers) == len(vectors):
        stray = next(line for line in lines if line.ids is None and line.text is None)
        others = counted(len(lines) - len(answers), "line")
        detail = (
            f"Beside the answers, the file has {others} such as {quoted(stray.source.strip())}."
        )
        faults, lines = [(None, Trouble("noise", detail))], answers
    is_labelled = bool(answers) and all(line.text is not None for line in answers)
    matched, more = _by_text(answers, vectors) if is_labelled else _by_place(lines, vectors)
    decoded = None
    if any(line.decoded is not None for line in lines):
        missing = Reply(trouble=Trouble("not text", "This answer has no `decoded`, as others do."))
        decoded = [
            line and (missing if line.decoded is None else Reply(line.decoded)) for line in matched
        ]
    return Answers([line and line.reply() for line in matched], decoded, faults + more)


def _lines(source: str, name: str, expected_count: int) -> list[_Line]:
    with suppress(ValueError, RecursionError):
        whole = json.loads(source)
        if isinstance(whole, list) and whole and isinstance(whole[0], list | dict):
            return [_from_json(json.dumps(value), value, name) for value in whole]
    # `splitlines` would also cut at U+2028, which JSON may hold as it is.
    rows = source.removesuffix("\n").split("\n") if source else []
    if rows and rows[0].strip() in ("[", "{"):
        raise LoadError(
            f"{name} is neither one whole JSON array nor one answer a line: "
            f"its first line is {quoted(rows[0].strip())}"
        )
    if sum(row.lstrip().startswith(("[", "{")) for row in rows) * 2 < sum(map(bool, rows)):
        # Here an empty line is an answer, of no ids, unless it comes after the last.
        while len(rows) > expected_count and not rows[-1].strip():
            rows.pop()
        return [_Line(row, _numbers(row)) for row in rows]
    return [_from_json(row, _parsed(row), name) for row in rows if row.strip()]


def _numbers(row: str) -> list[int] | None:
    return list(map(int, row.replace(",", " ").split())) if _NUMBERS.fullmatch(row) else None


def _parsed(row: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(row)
    return None


def _from_json(source: str, value: Any, name: str) -> _Line:
    if not isinstance(value, dict):
        return _Line(source, as_ids(value))
    # A copy of a case would pass on the expected `ids` or `decoded`, whatever the port gave.
    if "probes" in value:
        raise LoadError(
            f"{name} has lines of the vectors themselves, with `probes`, so its `ids` and "
            "`decoded` may not be the port's: write only `text` and what the port made of it"
        )
    if "ids" in value and value.get("version", VERSION) != VERSION:
        raise LoadError(f"{name} is for vectors of another version: this tokweb has {VERSION}")
    text, decoded = (v if isinstance(v := value.get(k), str) else None for k in ("text", "decoded"))
    return _Line(source, as_ids(value.get("ids")), text, decoded)


_Matched = tuple[list[_Line | None], list[tuple[Case | None, Trouble]]]


def _by_text(lines: list[_Line], vectors: Vectors) -> _Matched:
    """Each line names its text, so those that are there can be judged whatever their order."""
    by_text = {line.text: line for line in lines}
    matched = [by_text.get(case.text) for case in vectors]
    missing = [case for case, line in zip(vectors, matched, strict=True) if line is None]
    texts = {case.text for case in vectors}
    foreign = [line.text or "" for line in lines if line.text not in texts]
    if missing and len(lines) == len(vectors):
        pairs = list(zip(vectors, lines, strict=True))
        changed = [(case, line) for case, line in pairs if line.text != case.text]
        if 10 * len(changed) < len(pairs):
            case, line = changed[0]
            detail = (
                f"The file has another text on {counted(len(changed), 'line')}, such as "
                f"{quoted(line.text or '')} for this one. Look at how the port reads and writes "
                "JSON strings, and at whether it had these vectors."
            )
            kept = [line if line.text == case.text else None for case, line in pairs]
            return kept, [(case, Trouble("texts changed", detail))]
    if missing and foreign:
        detail = (
            f"The file lacks {counted(len(missing), 'text')} of these vectors, and has "
            f"{len(foreign):,} that they lack, such as {quoted(foreign[0])}. {_SAME_VECTORS}"
        )
        return [None] * len(vectors), [(missing[0], Trouble("other vectors", detail))]
    if missing:
        detail = f"The file answers {len(vectors) - len(missing):,} of the {len(vectors):,} cases."
        return matched, [(missing[0], Trouble("too few answers", detail))]
    if len(lines) > len(vectors):
        return matched, [(None, _wrong_count(len(lines), len(vectors)))]
    for case, line in zip(vectors, lines, strict=True):
        if line.text != case.text:
            return matched, [(case, _SHUFFLED)]
    return matched, []


def _by_place(lines: list[_Line], vectors: Vectors) -> _Matched:
    """A line out of place would be taken for a mistake of the port, so then none is blamed."""
    pairs = list(zip(vectors, lines, strict=False))
    wrong = [(case, line) for case, line in pairs if line.ids != case.ids]
    first_wrong = wrong[0][0] if wrong else None
    unjudged: list[_Line | None] = [None] * len(vectors)
    if len(lines) == len(vectors) and _are_misplaced(wrong):
        return unjudged, [(first_wrong, _SHUFFLED)]
    if _are_unrelated(pairs, vectors):
        detail = (
            f"The file's {counted(len(lines), 'answer')} have little to do with these "
            f"{counted(len(vectors), 'case')}, unless the port has other ids for its tokens. "
            + _SAME_VECTORS
        )
        return unjudged, [(first_wrong, Trouble("other vectors", detail))]
    if len(lines) == len(vectors):
        return list(lines), []
    in_step = next((at for at, (case, _) in enumerate(pairs) if case is first_wrong), len(pairs))
    unjudged[:in_step] = lines[:in_step]
    first = vectors[in_step] if in_step < len(vectors) else None
    return unjudged, [(first, _wrong_count(len(lines), len(vectors)))]


def _are_misplaced(wrong: list[tuple[Case, _Line]]) -> bool:
    """Whether most of the wrong answers are right for another case that was answered wrongly."""
    expected = Counter(tuple(case.ids) for case, _ in wrong)
    given = Counter(tuple(line.ids) for _, line in wrong if line.ids is not None)
    return 2 * (expected & given).total() > len(wrong) > 1


def _are_unrelated(pairs: list[tuple[Case, _Line]], vectors: Vectors) -> bool:
    """Even a very wrong port gives many of a text's ids, and one that skips a line gives all."""
    right = {tuple(case.ids) for case in vectors}
    alike = [
        tuple(line.ids) in right or 2 * len({*case.ids} & {*line.ids}) >= len({*case.ids})
        for case, line in pairs
        if line.ids
    ]
    return len(alike) >= 20 and 10 * sum(alike) < len(alike)


_SHUFFLED = Trouble(
    "answers out of order", "The answers are not in the order of the cases, from this text on."
)


def _wrong_count(answers: int, cases: int) -> Trouble:
    counts = f"The file has {counted(answers, 'answer')} for {counted(cases, 'case')}."
    if answers < cases:
        advice = f"Each needs a line, even one with no ids. {_SAME_VECTORS}"
        return Trouble("too few answers", f"{counts} {advice}")
    return Trouble("too many answers", f"{counts} {_SAME_VECTORS}")
