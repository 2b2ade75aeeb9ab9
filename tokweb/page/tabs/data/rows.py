"""Opening one of a finding's rows on the first screen."""

from typing import Literal, TypedDict

from tokweb.page.session import Session
from tokweb.page.tabs.data.run import run_of, source_of
from tokweb.rows import Ready, Text
from tokweb.spec import ID_LIMIT


class DataSample(TypedDict):
    """`content` is a text, the decoding of ready ids, or a conversation's JSON."""

    kind: Literal["text", "decoded", "chat"]
    content: str


def sample(session: Session, *, file: str, row: int, finding: str) -> DataSample:
    """A listed row. Of a chosen and a rejected answer, it is the one that has the finding."""
    run = run_of(session)
    record = run.kept[file, row]
    checked = run.checker.check(record.row)
    if checked.row is None:
        return DataSample(kind="text", content=source_of(record))
    sides = (s.sequence and s.sequence.side for s in checked.sightings if s.check.name == finding)
    found = checked.row.samples[next(sides, None) == "rejected"]
    if isinstance(found, Text):
        return DataSample(kind="text", content=(found.prompt or "") + found.text)
    if isinstance(found, Ready):
        ids = [id for id in found.ids if 0 <= id < ID_LIMIT]
        return DataSample(kind="decoded", content=run.checker.encoder.tokenizer.decode(ids, False))
    if not found.messages:
        return DataSample(kind="text", content=source_of(record))
    return DataSample(kind="chat", content=found.to_json())


REQUESTS = (sample,)
