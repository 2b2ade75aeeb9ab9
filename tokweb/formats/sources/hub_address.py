"""What a person types or pastes to name a model on the Hub."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from tokweb.errors import LoadError

_NAME = r"(?:[A-Za-z0-9_][\w.-]*/)??[A-Za-z0-9_][\w.-]*"
_HOST = r"(?i:(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co)"
_REVISION = r"refs/(?:pr|convert)/[^/]+|[^/]+"
_PAGE = (
    rf"(?P<name>{_NAME})"
    rf"(?:/(?P<view>tree|commit|blob|resolve|raw)/(?P<revision>{_REVISION})(?:/(?P<path>.+))?"
    r"|@(?P<at>\w[\w./-]*))?"
)


@dataclass(frozen=True, slots=True)
class Address:
    """A model, and the place in it where the tokenizer is to be looked for."""

    name: str
    revision: str
    folder: str = ""
    file: str = ""
    """The file in that folder, if the address is of one."""
    short: str = field(default="", compare=False)
    """The shortest way to write what was typed, which reads back as the same address."""


def is_address(typed: str, endpoint: str) -> bool:
    """Whether it starts with the Hub's host, and so is no mere name."""
    return _after_host(typed, endpoint) is not None


def is_name(typed: str) -> bool:
    """Whether it has the shape of `model`, `owner/model` or `owner/model@revision`."""
    page = re.fullmatch(_PAGE, typed, re.ASCII)
    return bool(page and not page["view"] and ".." not in typed)


def parse(identifier: str, revision: str, subfolder: str, endpoint: str) -> Address:
    """A name such as `openai-community/gpt2`, perhaps with `@revision`, or a page's address."""
    if not isinstance(identifier, str):
        raise TypeError(f"a Hub name must be a str, not {type(identifier).__name__}")
    typed = _after_host(identifier, endpoint) or identifier.removesuffix("/")
    page = re.fullmatch(_PAGE, typed, re.ASCII)
    if not page or ".." in page["name"]:
        raise LoadError(
            f"{identifier!r} is not a Hub name like 'openai-community/gpt2', nor the address of a "
            "model's files",
            remedy="path",
        )
    named_revision = unquote(page["revision"] or page["at"] or revision)
    if revision not in ("main", named_revision):
        raise LoadError(
            f"the address names the revision {named_revision!r}, and the argument {revision!r}: "
            "give only one"
        )
    parts = unquote(page["path"] or "").split("/")
    file = parts.pop() if page["view"] in ("blob", "resolve", "raw") else ""
    parts += subfolder.split("/")
    if ".." in (*parts, file, *named_revision.split("/")):
        raise LoadError(f"{identifier!r} leads out of the model's folder: leave out the '..'")
    short = page["name"] if named_revision == "main" else f"{page['name']}@{named_revision}"
    folder = "/".join(filter(None, parts))
    return Address(
        page["name"], named_revision, folder, file, unquote(typed) if page["path"] else short
    )


def _after_host(typed: str, endpoint: str) -> str | None:
    found = re.fullmatch(rf"(?:{_HOST}|{re.escape(endpoint)})/([^?#]*?)/?([?#].*)?", typed.strip())
    return found[1] if found else None
