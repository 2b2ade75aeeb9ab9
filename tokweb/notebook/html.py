"""The HTML that results show in a notebook."""

from tokweb.encoding import Encoding
from tokweb.notebook import markup
from tokweb.notebook.chips import encoding_view


def render(result: object) -> str:
    assert isinstance(result, Encoding)
    return str(markup.frame(encoding_view(result)))
