"""What can go wrong."""

from collections.abc import Mapping
from typing import Literal, Self, TypeVar

Remedy = Literal[
    "as file",
    "as transformers",
    "builders",
    "by class",
    "class",
    "downloaded",
    "encoding",
    "field",
    "hub",
    "json text",
    "leave out",
    "lossy",
    "no token",
    "path",
    "role",
    "split",
    "template",
    "token",
    "transformers ids",
    "truncation",
    "without class",
]
"""Something that the user can do to get past an error. Each front end has its own way to."""

Wording = Mapping[Remedy, str]
"""A front end's words for each remedy, or "" if it has none to offer.

Words that start with a capital follow the fact as a sentence, and others after a colon. `$name`
stands for that one of the error's `details`.
"""

IN_PYTHON: Wording = {
    "as file": "use tokweb.load",
    "as transformers": "for those ids, use AutoTokenizer",
    "builders": "To make a tokenizer of its words, use tokweb.builders",
    "by class": "AutoTokenizer.from_pretrained and tokweb.load know more such tokenizers, by the "
    "class that their configs name",
    "class": "add the model's tokenizer_config.json, pass tokenizer_type= (such as 'bert' or "
    "'gpt2'), or use tokweb.load",
    "downloaded": "Once it is on disk, use tokweb.load",
    "encoding": 'save it as UTF-8, or name its encoding, as in encoding="cp1252"',
    "field": "name the one to read with field=",
    "hub": "For a model on the Hub, use Tokenizer.from_pretrained",
    "json text": "use Tokenizer.from_str",
    "leave out": "leave out $option=",
    "lossy": "Pass lossy=True to write the nearest thing",
    "no token": "For a public model, pass token=False",
    "path": "For a file or a folder, use tokweb.load",
    "role": "set `tok.$key = tok.eos_token`, say, or add one with "
    "tok.add_special_tokens({'$key': ...})",
    "split": "pass split= one of $rules",
    "template": "load it with its tokenizer_config.json or chat_template.jinja, or give one with "
    "template=",
    "token": "To give a token, pass token=... or set HF_TOKEN",
    "transformers ids": "for those ids, use AutoTokenizer",
    "truncation": "pass truncation=True",
    "without class": "Use tokweb.load to read the files as they are, though the ids may differ "
    "from transformers'",
}


Kind = TypeVar("Kind", bound="TokwebError")


class _Remediable(Exception):
    """A fact, and the name of a remedy that each front end puts in its own words."""

    remedy: Remedy | None = None

    def __init__(
        self, *args: object, remedy: Remedy | None = None, details: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(*args)
        self.remedy = remedy
        self.details = dict(details or {})
        """Facts by name, for the remedy's words or for a front end to act on."""

    @property
    def fact(self) -> str:
        """What went wrong, without the remedy."""
        return super().__str__()

    def worded(self, wording: Wording) -> str:
        """The message, with the remedy in a front end's own words."""
        if self.remedy is None or not (advice := wording[self.remedy]):
            return self.fact
        for name, value in self.details.items():
            advice = advice.replace(f"${name}", value)
        return f"{self.fact}{'.' if advice[0].isupper() else ':'} {advice}"

    def __str__(self) -> str:
        return self.worded(IN_PYTHON)


def worded(problem: BaseException | str, wording: Wording) -> str:
    """The message of any error or warning, with its remedy, if it has one, in `wording`."""
    return problem.worded(wording) if isinstance(problem, _Remediable) else str(problem)


class TokwebWarning(_Remediable, UserWarning):
    """A warning that has a remedy."""


class TokwebError(_Remediable):
    """The base of every error that tokweb raises on purpose."""

    def prefixed(self, prefix: str) -> Self:
        """This error with `prefix`, such as a file's name, before its fact. Its fields stay."""
        return self.recast(type(self), prefix)

    def recast(self, kind: type[Kind], prefix: str) -> Kind:
        """Like `prefixed`, as an error of another class."""
        # A subclass's `__init__` may take other arguments, so the fields are copied instead.
        error = kind.__new__(kind)
        error.args = (f"{prefix}: {self.fact}",)
        error.__dict__.update(self.__dict__)
        return error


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
