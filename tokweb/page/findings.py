"""A finding, as the page is sent it."""

from typing import TypedDict

from tokweb.results import Finding, Severity


class ShownFinding(TypedDict):
    name: str
    severity: Severity
    message: str
    """With its advice."""


def shown_finding(finding: Finding) -> ShownFinding:
    return ShownFinding(name=finding.name, severity=finding.severity, message=finding.text)
