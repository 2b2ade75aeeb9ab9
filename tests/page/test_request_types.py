"""The JavaScript types of the page's requests."""

from typing import Any, Literal, NotRequired, TypedDict

import pytest

from scripts import generate_request_types
from scripts.generate_request_types import Translator
from tokweb.page.tabs import TABS

SITE = generate_request_types.TARGET.parent


def test_the_javascript_types_are_up_to_date():
    written = generate_request_types.TARGET.read_text(encoding="utf-8")
    assert written == generate_request_types.source(), "run scripts/generate_request_types.py"


def test_every_tab_has_both_halves():
    folders = [path.name for path in (SITE / "tabs").iterdir() if path.is_dir()]
    assert sorted(folders) == sorted(TABS)
    assert all(f'"./{tab}/{tab}.js"' in (SITE / "tabs" / "index.js").read_text() for tab in TABS)


def test_a_request_is_translated_with_its_records():
    class Reply(TypedDict):
        ids: list[int | None]
        span: NotRequired[tuple[int, str]]

    def request(session, *, side: Literal["left", "right"], count: int = 1) -> Reply | None: ...

    translator = Translator()
    assert translator.request(request) == (
        '{args: {side: "left" | "right", count?: number}, result: Reply | null}'
    )
    assert "{(number | null)[]} ids" in translator.typedefs["Reply"]
    assert "{[number, string]} [span]" in translator.typedefs["Reply"]


@pytest.mark.parametrize("hint", [Any, dict[str, Any], list, object])
def test_a_type_that_says_nothing_is_refused(hint):
    with pytest.raises(TypeError, match="say what it holds"):
        Translator().type(hint)
