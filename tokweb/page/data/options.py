"""The options of `prepare`, as the page's controls give them."""

import json
from typing import Any, TypedDict

from tokweb.checks.options import TooLong, TrainOn
from tokweb.data.options import KEEPABLE, Options
from tokweb.errors import SettingError
from tokweb.page.session import Session


class DataOptions(TypedDict):
    """Those of `tokweb.prepare`, by the same names."""

    train_on: TrainOn
    max_length: int | None
    too_long: TooLong
    pack: bool
    add_eos: bool
    keep: list[str]
    variables: str
    """JSON, as it was typed. JavaScript would turn `1.0` into `1`."""
    template: str | None
    field: str | None
    prompt_as_chat: bool | None


class DataChoices(TypedDict):
    """What the controls offer."""

    templates: list[str]
    """The names of the main tokenizer's."""
    keepable: list[str]


def choices(session: Session) -> DataChoices:
    return DataChoices(templates=list(session.spec().chat_templates), keepable=list(KEEPABLE))


def options_from(given: DataOptions) -> Options:
    """Raises `SettingError` for options that do not go together."""
    values: dict[str, Any] = {**given, "variables": _variables(given["variables"])}
    return Options(**values)


def _variables(typed: str) -> dict[str, Any] | None:
    if not typed.strip():
        return None
    try:
        variables = json.loads(typed)
    except (ValueError, RecursionError):
        variables = None
    if not isinstance(variables, dict):
        raise SettingError('Variables takes a JSON object, such as {"enable_thinking": false}.')
    return variables


REQUESTS = (choices,)
