"""Questions about a tokenizer, answered as plain data. None of them changes the tokenizer."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tokweb.analysis.comparison import Comparison, compare
    from tokweb.analysis.explanation import Explanation, explain
    from tokweb.analysis.findings import Findings, lint
    from tokweb.analysis.mismatch import IdDiff, diff_ids
    from tokweb.analysis.overview import Summary, summary
    from tokweb.analysis.trip import RoundTrip, round_trip

__all__ = [
    "Comparison",
    "Explanation",
    "Findings",
    "IdDiff",
    "RoundTrip",
    "Summary",
    "compare",
    "diff_ids",
    "explain",
    "lint",
    "round_trip",
    "summary",
]

# Imported on first use: the page needs the round trip at start-up, and the rest much later.
_MODULES = {
    "comparison": ("Comparison", "compare"),
    "explanation": ("Explanation", "explain"),
    "findings": ("Findings", "lint"),
    "mismatch": ("IdDiff", "diff_ids"),
    "overview": ("Summary", "summary"),
    "trip": ("RoundTrip", "round_trip"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
