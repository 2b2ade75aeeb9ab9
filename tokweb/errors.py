"""What can go wrong."""

from collections.abc import Mapping
from typing import Literal

Remedy = Literal["encoding", "field", "template"]
"""Something that the user can give to get past an error. Each front end has its own way to."""

Wording = Mapping[Remedy, str]
"""A front end's words for each remedy."""

IN_PYTHON: Wording = {
    "encoding": 'save it as UTF-8, or name its encoding, as in encoding="cp1252"',
    "field": "name the one to read with field=",
    "template": "load it with its tokenizer_config.json or chat_template.jinja, or give one with "
    "template=",
}


class TokwebError(Exception):
    """The base of every error that tokweb raises on purpose."""

    remedy: Remedy | None = None

    def __init__(self, *args: object, remedy: Remedy | None = None) -> None:
        super().__init__(*args)
        self.remedy = remedy

    @property
    def fact(self) -> str:
        """What went wrong, without the remedy."""
        return super().__str__()

    def worded(self, wording: Wording) -> str:
        """The message, with the remedy in a front end's own words."""
        return self.fact if self.remedy is None else f"{self.fact}: {wording[self.remedy]}"

    def __str__(self) -> str:
        return self.worded(IN_PYTHON)


class LoadError(TokwebError, ValueError):
    """A tokenizer file is damaged, unsupported or past a limit."""


class PatternError(TokwebError, ValueError):
    """A regular expression is malformed, or has no exact translation."""


class SaveError(TokwebError, ValueError):
    """The target format cannot express this tokenizer."""


class SettingError(TokwebError, ValueError):
    """An argument or a setting has a value that cannot work."""


class EncodeError(TokwebError, ValueError):
    """This tokenizer, with these settings, cannot encode this text."""


class SurrogateError(EncodeError):
    """The text has a lone surrogate, so it is not Unicode and no tokenizer can encode it."""


class DecodeError(TokwebError, ValueError):
    """These values are not token ids."""


class MissingRoleError(TokwebError, KeyError):
    """`tok.special` has no token for a role."""

    @property
    def fact(self) -> str:
        # KeyError would show the message in quotes, as if it were the key.
        return str(self.args[0])
