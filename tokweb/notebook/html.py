"""The HTML that results show in a notebook: each `_repr_html_` calls `render`."""

from importlib import import_module

from tokweb.notebook.markup import frame

# The views of the results that each of these defines are in this folder's module of the same name,
# as `view(result) -> Html`. Only the one that is needed is imported.
_DRAWN = (
    "tokweb.encoding",
    "tokweb.checks.render_chat",
    "tokweb.analysis.compare",
    "tokweb.analysis.diff_ids",
    "tokweb.analysis.diff_tokenizers",
    "tokweb.analysis.explain",
    "tokweb.analysis.lint",
    "tokweb.analysis.round_trip",
    "tokweb.analysis.summary",
    "tokweb.conformance",
    "tokweb.data.audit",
    "tokweb.data.chunks",
    "tokweb.data.prepare",
)


def render(result: object) -> str:
    """The view of `result`, as HTML that needs no script and no style sheet."""
    for kind in type(result).__mro__:
        for home in _DRAWN:
            if f"{kind.__module__}.".startswith(f"{home}."):
                views = import_module(f"tokweb.notebook.{home.rpartition('.')[2]}")
                return str(frame(views.view(result)))
    raise TypeError(f"tokweb has no notebook view of a {type(result).__name__}")
