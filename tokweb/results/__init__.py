"""What every answer is made of: the base of all results, the one `Finding`, and `words`."""

from tokweb.results.base import Result
from tokweb.results.finding import Example, Finding, Severity, Where

__all__ = ["Example", "Finding", "Result", "Severity", "Where"]
