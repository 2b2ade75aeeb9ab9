"""Opening one of a finding's rows on the first screen."""

from typing import Literal, TypedDict

from tokweb.chat import Conversation
from tokweb.data import shapes
from tokweb.page.session import Session
from tokweb.page.tabs.data.run import run_of, source_of
from tokweb.spec import ID_LIMIT


class DataSample(TypedDict):
    """`content` is a text, the decoding of ready ids, or a conversation's JSON."""

    kind: Literal["text", "decoded", "chat"]
    content: str


def sample(session: Session, *, file: str, row: int, finding: str) -> DataSample:
    """A listed row. Of a chosen and a rejected answer, it is the one that has the finding."""
    run = run_of(session)
    record = run.kept[file, row]
    if finding == "unreadable row":
        return DataSample(kind="text", content=source_of(record))
    found = run.auditor.sample_with(finding, record.row())
    if isinstance(found, shapes.Text):
        return DataSample(kind="text", content=found.prompt + found.text)
    if isinstance(found, shapes.Ready):
        ids = [id for id in found.ids if 0 <= id < ID_LIMIT]
        return DataSample(kind="decoded", content=run.auditor.tokenizer.decode(ids, False))
    if not found.messages:
        return DataSample(kind="text", content=source_of(record))
    return DataSample(kind="chat", content=Conversation(found.messages, found.tools).to_json())


REQUESTS = (sample,)
