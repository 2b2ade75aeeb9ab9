"""Starting an audit, and adding up its parts."""

from tokweb.data.job import Job
from tokweb.data.parts import Part
from tokweb.data.readers.records import LostRest
from tokweb.data.run import Run
from tokweb.page.data.options import DataOptions, options_from
from tokweb.page.data.rows import source_of
from tokweb.page.data.state import STATES, Audit, State, audit_of
from tokweb.page.data.work import unpickled
from tokweb.page.remedies import ON_THE_PAGE
from tokweb.page.session import Session
from tokweb.tokenizer import Tokenizer

_EXCERPT_SIZE = 200


def begin(session: Session, *, slots: list[tuple[str, str]], options: DataOptions) -> bool:
    """Start afresh with these tokenizers, each given as its slot and its name."""
    forget(session)
    named: dict[str, Tokenizer] = {}
    for number, (slot, name) in enumerate(slots, 1):
        named[f"{name} ({number})" if name in named else name] = session.tokenizer(slot)
    job = Job(named, options_from(options), wording=ON_THE_PAGE)
    STATES[session] = State(Audit(Run(job)))
    return True


def add(session: Session) -> bool:
    """Count the next part, from the files `part` and `done`."""
    audit, part = audit_of(session), unpickled(session, "part")
    settled = audit.run.add(part, unpickled(session, "done"))
    audit.index.add_part(verdict for _, verdict in settled.verdicts)
    if isinstance(part.records[-1].value, LostRest):
        audit.damaged.append(part.file)
    _keep_excerpts(audit, part)
    return True


def finish(session: Session) -> bool:
    """No more parts come, so the packs that are still open count too."""
    audit_of(session).run.finish()
    return True


def forget(session: Session) -> None:
    """Let go of the files, the rows and the tokenizers."""
    STATES.pop(session, None)


def _keep_excerpts(audit: Audit, part: Part) -> None:
    findings = (each for report in audit.run.reports.values() for each in report.findings.values())
    listed = {row for each in findings for file, row, _ in each.examples if file == part.file}
    for record in part.records:
        if record.number in listed:
            audit.excerpts[part.file, record.number] = source_of(record)[:_EXCERPT_SIZE]


REQUESTS = (begin, add, finish, forget)
