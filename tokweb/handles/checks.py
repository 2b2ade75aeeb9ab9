"""From what a program passes for a setting to what the spec holds. Each takes the name first."""

import re
from typing import Any, get_args

from tokweb import spec
from tokweb.errors import SettingError
from tokweb.formats.tokenizer_json.pre_tokenizers import SCHEMES, Scheme
from tokweb.interface import arguments
from tokweb.pipeline.encoded_text import refuse_surrogates

_BEHAVIORS: dict[str, spec.Behavior] = {
    re.sub("(?<=.)(?=[A-Z])", "_", name).lower(): name for name in get_args(spec.Behavior)
}


def flag(name: str, value: object) -> bool:
    # NumPy's booleans are not Python's, but turn into them.
    plain = value.item() if hasattr(value, "item") else value
    if not isinstance(plain, bool):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return plain


def flag_or_none(name: str, value: object) -> bool | None:
    return None if value is None else flag(name, value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    refuse_surrogates(value)
    return str(value)


def text_or_none(name: str, value: object) -> str | None:
    return None if value is None else text(name, value)


def text_or_empty(name: str, value: object) -> str:
    return "" if value is None else text(name, value)


def character(name: str, value: object) -> str:
    if len(checked := text(name, value)) != 1:
        raise SettingError(f"{name} must be one character, not {value!r}")
    return checked


def behavior(name: str, value: str) -> spec.Behavior:
    # Reading the attribute gives the name without underscores, and that may be assigned back.
    read_back = {name.lower(): name for name in _BEHAVIORS.values()}
    return read_back.get(value) or _BEHAVIORS[arguments.choice(name, value, tuple(_BEHAVIORS))]


def prepend_scheme(name: str, value: str) -> Scheme:
    return SCHEMES[arguments.choice(name, value, tuple(SCHEMES))]


def token_id(token: str, value: object) -> int:
    if value is None:
        raise TypeError(
            f"the id of {token!r} is None: token_to_id gives that for a token that is not in the "
            "vocabulary, so train with it among the special_tokens, or add it first"
        )
    return arguments.count(f"the id of {token!r}", value, spec.ID_LIMIT)


def token_and_id(name: str, value: Any) -> tuple[str, int]:
    match value:
        case (str(token), id):
            return text(name, token), token_id(token, id)
    raise TypeError(f'{name} must be a token and its id, such as ("[SEP]", 102), not {value!r}')
