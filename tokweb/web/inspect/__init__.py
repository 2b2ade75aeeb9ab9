"""The requests of the tabs below the first screen."""

from collections.abc import Callable
from typing import Any

from tokweb.web.inspect import checking, comparing, explaining, file
from tokweb.web.session import Arguments, Session

HANDLERS: dict[str, Callable[[Session, Arguments], Any]] = {
    "explain": explaining.stages,
    "explain_token": explaining.token,
    "check_ids": checking.check,
    "compare": comparing.counts,
    "compare_groups": comparing.blocks,
    "describe": file.describe,
    "search": file.search,
    "entries": file.entries,
    "convert": file.convert,
    "converted": file.converted,
}
