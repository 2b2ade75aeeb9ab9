"""What a person types or pastes to name a model on the Hub."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from tokweb.errors import LoadError

_NAME = r"(?:[A-Za-z0-9_][\w.-]*/)??[A-Za-z0-9_][\w.-]*"
_HOST = r"(?i:(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co)"
_REVISION = r"refs/(?:pr|convert)/[^/]+|[^/]+"
_PAGE = (
    rf"(?P<name>{_NAME})"
    rf"(?:/(?P<view>tree|commit|blob|resolve|raw)/(?P<revision>{_REVISION})(?:/(?P<path>.+))?)?"
)


@dataclass(frozen=True, slots=True)
class Address:
    """A model, and the place in it where the tokenizer is to be looked for."""

    name: str
    revision: str
    folder: str = ""
    file: str = ""
    """The file in that folder, if the address is of one."""


def parse(identifier: str, revision: str, subfolder: str, endpoint: str) -> Address:
    """A name such as `openai-community/gpt2`, or the address of one of the model's pages."""
    if not isinstance(identifier, str):
        raise TypeError(f"a Hub name must be a str, not {type(identifier).__name__}")
    found = re.fullmatch(
        rf"(?:{_HOST}|{re.escape(endpoint)})/([^?#]*?)/?([?#].*)?", identifier.strip()
    )
    page = re.fullmatch(_PAGE, found[1] if found else identifier, re.ASCII)
    if not page or ".." in page["name"] or (page["view"] and not found):
        raise LoadError(
            f"{identifier!r} is not a Hub name like 'openai-community/gpt2', nor the address of a "
            "model's files",
            remedy="path",
        )
    named_revision = unquote(page["revision"] or revision)
    if revision not in ("main", named_revision):
        raise LoadError(
            f"the address names the revision {named_revision!r}, and the argument {revision!r}: "
            "give only one"
        )
    parts = unquote(page["path"] or "").split("/")
    file = parts.pop() if page["view"] in ("blob", "resolve", "raw") else ""
    parts += subfolder.split("/")
    if ".." in (*parts, file, named_revision):
        raise LoadError(f"{identifier!r} leads out of the model's folder: leave out the '..'")
    return Address(page["name"], named_revision, "/".join(filter(None, parts)), file)
