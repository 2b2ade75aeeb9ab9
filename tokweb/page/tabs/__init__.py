"""The requests of the tabs below the first screen."""

from collections.abc import Callable
from typing import Any

from tokweb.page.session import Arguments, Session
from tokweb.page.tabs import check, compare, explain, file

HANDLERS: dict[str, Callable[[Session, Arguments], Any]] = {
    "explain": explain.stages,
    "explain_token": explain.token,
    "check_ids": check.check,
    "compare": compare.counts,
    "compare_groups": compare.blocks,
    "describe": file.describe,
    "search": file.search,
    "entries": file.entries,
    "convert": file.convert,
    "converted": file.converted,
}
