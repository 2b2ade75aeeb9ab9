"""Adding up a run's parts, in order. What depends on the rows before is decided here."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from tokweb.analysis.lint.transformers import compared_with_transformers
from tokweb.checks import table
from tokweb.data.audit.report import Report
from tokweb.data.job import Done, Job, RowFinding, Verdict
from tokweb.data.outputs import CleanChat, is_preference
from tokweb.data.packing import Packer
from tokweb.data.parts import Part
from tokweb.data.readers.records import Record
from tokweb.errors import SettingError
from tokweb.pipeline.pipeline import Pipeline
from tokweb.results import Example
from tokweb.tokenizer import AnyTokenizer, backend

# Searching for a text on which transformers differs can take a second.
_differences: WeakKeyDictionary[Pipeline, dict[Any, list[str]]] = WeakKeyDictionary()


class Entry(NamedTuple):
    """One sequence, or one clean row, on its way to the file."""

    file: str | None
    row: int
    output: Any


class Settled(NamedTuple):
    """What a part adds to the files."""

    groups: list[list[Entry]]
    """Each becomes one row of the output: a pack, or else a single entry."""
    verdicts: list[tuple[Record, Verdict]]


class Totals:
    """One tokenizer's report so far. `audit` and `prepare` count alike, since both use this."""

    def __init__(self, job: Job, tok: AnyTokenizer) -> None:
        self._job = job
        length = job.options.max_length
        self.report = Report(length, job.options.long_rows)
        self.kind: str | None = None
        """That of the first row to be written, and so of the file."""
        self._has_prompts: bool | None = None
        """Whether clean chats are written with a prompt. A trainer needs one shape for them all."""
        self._packer: Packer[Entry] | None = None
        if job.options.pack and length is not None:
            self._packer, self.report.output.packs = Packer(length), 0
        for difference in _differences_in_transformers(tok):
            way_on = job.wording["transformers ids"]
            self.report.add_remark(table.TRANSFORMERS_DIFFERS.name, difference, way_on)

    def add(self, part: Part, done: Done) -> Settled:
        """Take in the next part."""
        self.report.add_part(done.report)
        settled, output = Settled([], []), self.report.output
        for record, verdict in zip(part.records, done.verdicts, strict=True):
            if not verdict.is_rejected:
                verdict = self._among_the_others(part.file, record.number, verdict)
            settled.verdicts.append((record, verdict))
            if verdict.is_rejected:
                output.rejected += 1
                continue
            output.written += 1
            output.sequences += len(verdict.sizes)
            output.tokens += sum(verdict.sizes)
            output.trained_tokens += verdict.trained
            settled.groups.extend(self._groups(part.file, record.number, verdict))
        self._count_packs(len(settled.groups))
        return settled

    def finish(self) -> Iterator[list[Entry]]:
        """The packs that are still open."""
        for pack in self._packer.finish() if self._packer else ():
            self._count_packs(1)
            yield pack

    def _count_packs(self, more: int) -> None:
        if self.report.output.packs is not None:
            self.report.output.packs += more

    def _among_the_others(self, file: str | None, number: int, verdict: Verdict) -> Verdict:
        if self.kind is None:
            self.kind = verdict.kind
            if self._packer and is_preference(self.kind):
                raise SettingError("preferences cannot be packed: no trainer takes them so")
        if verdict.kind != self.kind:
            detail = f"it is a {verdict.kind}, and the first sound row is a {self.kind}"
            return self._with(table.MIXED, Example(file, number, detail), verdict)
        chats = [output for output in verdict.outputs if isinstance(output, CleanChat)]
        if not chats:
            return verdict
        if self._has_prompts is None:
            self._has_prompts = chats[0].prompt_turns > 0
        with_prompt = self._has_prompts
        for turn in (chat.overtrained_turn(with_prompt) for chat in chats):
            if turn is not None:
                example = Example(file, number, f"TRL would train on turn {turn}")
                verdict = self._with(table.MASK_NOT_KEPT, example, verdict)
                break
        return verdict._replace(outputs=tuple(chat.columns(with_prompt) for chat in chats))

    def _with(self, check: table.Check, example: Example, verdict: Verdict) -> Verdict:
        """The verdict with one more finding, which the report gets too."""
        self.report.add_finding(check.name, check.severity, example)
        findings = [RowFinding(check.name, check.severity, example.detail), *verdict.findings]
        return verdict._replace(findings=findings, is_rejected=check.severity == "error")

    def _groups(self, file: str | None, number: int, verdict: Verdict) -> Iterator[list[Entry]]:
        if self._packer is None:
            yield from ([Entry(file, number, output)] for output in verdict.outputs)
            return
        # An audit packs the sizes alone, to count the packs.
        outputs = verdict.outputs or [None] * len(verdict.sizes)
        for size, output in zip(verdict.sizes, outputs, strict=True):
            yield from self._packer.add(size, Entry(file, number, output))


def _differences_in_transformers(tok: AnyTokenizer) -> list[str]:
    inner = backend(tok)
    known = _differences.setdefault(inner.pipeline, {})
    # Neither of these belongs to the pipeline, so either may have changed while it stayed.
    key = (inner.spec.post_processors, *inner.spec.provenance.config_files.items())
    if key not in known:
        known[key] = [finding.message for finding in compared_with_transformers(inner)]
    return known[key]
