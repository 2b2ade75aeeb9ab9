"""Counting the rows that have a finding.

Stored pickles of reports name this module's `Example` and `Finding`.
"""

from dataclasses import dataclass, field

from tokweb.checks.table import CHECKS, Check
from tokweb.results import Example, Finding, Severity, Where

LISTED_ROWS = 20


@dataclass
class Tally:
    """How many rows have one finding, and the first 20 of them."""

    severity: Severity
    """The gravest that any of the rows has it with."""
    count: int = 0
    examples: list[Example] = field(default_factory=list)

    def add(self, severity: Severity, count: int, examples: list[Example]) -> None:
        """Count more rows, which come after those that are counted already."""
        if severity == "error":
            self.severity = severity
        self.count += count
        self.examples += examples[: LISTED_ROWS - len(self.examples)]

    def as_finding(self, check: Check) -> Finding:
        """With the words that the table has for it."""
        where = Where(examples=tuple(self.examples), row_count=self.count)
        return Finding(check.name, check.severity, check.meaning, check.advice, where)


def tallies_of_first_pickles(findings: dict[str, Finding]) -> dict[tuple[str, bool], Tally]:
    """A finding was once pickled with a count and examples, and no severity."""
    severities = {
        c.name: c.severity for c in CHECKS if c.severity != "note" and c.only_if != "drop"
    }
    return {
        (name, False): Tally(severities[name], vars(finding)["count"], vars(finding)["examples"])
        for name, finding in findings.items()
    }
