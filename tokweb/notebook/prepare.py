"""The view of `prepare`: what was written, and the findings."""

from tokweb.data.audit import printing
from tokweb.data.prepare.result import Prepared
from tokweb.notebook.audit import findings_view
from tokweb.notebook.markup import Html, join, line, quiet, strong, visible


def view(result: Prepared) -> Html:
    """The totals come first."""
    totals = [line(strong(visible(said, spaces=False))) for said in result.sentences()]
    scope = [line(quiet(visible(said, spaces=False))) for said in printing.scope(result.report)]
    return join([totals, scope, findings_view(result.report)])
