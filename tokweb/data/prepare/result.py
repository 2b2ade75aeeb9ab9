"""The result of `prepare`."""

from dataclasses import dataclass
from typing import Any

from tokweb.data.audit import printing
from tokweb.data.audit.report import Report
from tokweb.results import Result


@dataclass(frozen=True, repr=False)
class Prepared(Result):
    """What was written, and the audit of the same rows."""

    out: str
    rejects: str | None
    report: Report
    metadata: dict[str, Any]
    """What the file records of how it was made."""

    @property
    def written(self) -> int:
        """How many of the source's rows are in the file."""
        return self.report.output.written

    @property
    def rejected(self) -> int:
        """How many are not. Together, the two are all the rows."""
        return self.report.output.rejected

    def sentences(self) -> list[str]:
        """The totals, and where the rows went."""
        said = [printing.output_sentence(self.report, f"{self.out} has")]
        if self.rejected and self.rejects is not None:
            said.append(f"The rejected rows are in {self.rejects}.")
        return said

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as `tokweb prepare --json` prints them."""
        totals = {"written": self.written, "rejected": self.rejected}
        files = {"out": self.out, "rejects": self.rejects}
        return {**totals, **files, "metadata": self.metadata, "report": self.report.to_dict()}

    def __repr__(self) -> str:
        blocks = [printing.scope(self.report), *printing.findings_text(self.report)]
        return printing.joined([*blocks, self.sentences()])
