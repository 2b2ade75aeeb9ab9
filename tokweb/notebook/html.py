"""The HTML that results show in a notebook."""

from collections.abc import Callable
from typing import Any

from tokweb.analysis import Comparison, Explanation, Findings, IdDiff, RoundTrip, Summary
from tokweb.encoding import Encoding
from tokweb.notebook.chips import encoding_view
from tokweb.notebook.differences import comparison_view, id_diff_view
from tokweb.notebook.explanation import explanation_view
from tokweb.notebook.markup import Html, frame
from tokweb.notebook.overview import findings_view, summary_view
from tokweb.notebook.trip import round_trip_view

_VIEWS: dict[type, Callable[[Any], Html]] = {
    Comparison: comparison_view,
    Encoding: encoding_view,
    Explanation: explanation_view,
    Findings: findings_view,
    IdDiff: id_diff_view,
    RoundTrip: round_trip_view,
    Summary: summary_view,
}


def render(result: object) -> str:
    for kind, view in _VIEWS.items():
        if isinstance(result, kind):
            return str(frame(view(result)))
    raise TypeError(f"tokweb has no notebook view of a {type(result).__name__}")
