"""Reading the page's text boxes, which are CodeMirror editors or else plain textareas.

An editor's element holds only the lines in view, so the text is asked of its state.
"""

import time

_VIEW = "box.getRootNode().host?.view"
_TEXT = f"(box) => {_VIEW}?.state.doc.toString() ?? box.value"
_MIDDLE = f"""(box, part) => {{
    const view = {_VIEW};
    const start = view.state.doc.toString().indexOf(part);
    const [first, last] = [view.coordsAtPos(start, 1), view.coordsAtPos(start + part.length, -1)];
    return [(first.left + last.right) / 2, (first.top + first.bottom) / 2];
}}"""


def text_of(box):
    """The whole text of the box that the locator `box` finds."""
    return box.evaluate(_TEXT)


def expect_text(box, text, seconds=30):
    """Wait until the box holds exactly `text`."""
    deadline = time.monotonic() + seconds
    while (found := text_of(box)) != text and time.monotonic() < deadline:
        box.page.wait_for_timeout(20)
    assert found == text, f"the box holds {found[:200]!r}, not {text[:200]!r}"


def middle_of(box, part):
    """Where on screen the middle of `part` of an editor's text is, as [x, y]."""
    return box.evaluate(_MIDDLE, part)
