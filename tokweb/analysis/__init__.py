"""Questions about a tokenizer, answered as plain data. None of them changes the tokenizer."""

from tokweb.analysis.compare import Comparison, compare
from tokweb.analysis.diff_ids import IdDiff, diff_ids
from tokweb.analysis.diff_tokenizers import TokenizerDiff, diff_tokenizers
from tokweb.analysis.explain import Explanation, explain
from tokweb.analysis.lint import Findings, lint
from tokweb.analysis.round_trip import RoundTrip, round_trip
from tokweb.analysis.summary import Summary, summary

__all__ = [
    "Comparison",
    "Explanation",
    "Findings",
    "IdDiff",
    "RoundTrip",
    "Summary",
    "TokenizerDiff",
    "compare",
    "diff_ids",
    "diff_tokenizers",
    "explain",
    "lint",
    "round_trip",
    "summary",
]
