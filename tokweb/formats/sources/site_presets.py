"""The copies of Hub tokenizers that a tokweb site holds, for `from_pretrained` in its notebook."""

import json
import os
import warnings
from functools import cached_property
from importlib import import_module
from typing import Any
from urllib.parse import urljoin

from tokweb.errors import LoadError
from tokweb.formats.sources import http

SITE_VARIABLE = "TOKWEB_SITE"
"""Holds a site's address. In Pyodide it may be relative to the folder that Pyodide came from."""

# The Hub also knows these owners' models by their bare names, such as `gpt2`.
_OWNERS_OF_BARE_NAMES = ("openai-community", "google-bert", "google-t5", "FacebookAI", "distilbert")


class SitePresets:
    """What the site holds, for one download: site.json is fetched once, when first needed."""

    def repos(self) -> list[str]:
        """The Hub names of the site's presets. Away from a site there are none."""
        return [preset["repo"] for preset in self._listed]

    def files_of(self, name: str) -> dict[str, bytes] | None:
        """The files of the preset that came from the Hub repository `name`, if there is one."""
        for preset in self._listed:
            if _short(preset["repo"]) == _short(name):
                return {file["name"]: _content(file) for file in preset["files"]}
        return None

    @cached_property
    def _listed(self) -> list[dict[str, Any]]:
        return _presets()


def _short(name: str) -> str:
    owner, _, model = name.rpartition("/")
    return (model if owner in _OWNERS_OF_BARE_NAMES else name).lower()


def _presets() -> list[dict[str, Any]]:
    if not os.environ.get(SITE_VARIABLE):
        return []
    try:
        return [preset for preset in json.loads(_get("site.json"))["presets"] if preset["repo"]]
    except LoadError as error:
        cause = str(error)
    except (ValueError, LookupError, TypeError):
        cause = "its site.json is not that of a tokweb site"
    # The Hub may still answer, but perhaps with other files than the site's.
    site = f"{SITE_VARIABLE} is {os.environ[SITE_VARIABLE]}"
    warnings.warn(f"{site}, but {cause}. The Hub is asked in its place.", stacklevel=2)
    return []


def _content(file: dict[str, Any]) -> bytes:
    return b"".join(map(_get, file.get("parts") or [file["url"]]))


def _get(path: str) -> bytes:
    site = os.environ[SITE_VARIABLE].removesuffix("/") + "/"
    if http.IN_BROWSER:
        # A site is built without knowing where it will be served.
        site = urljoin(getattr(import_module("pyodide_js"), "lockfileBaseUrl", ""), site)
    try:
        response = http.get(site + path, {})
    except ConnectionError as error:
        # A browser does not tell a script that CORS was the cause.
        cors = "; a site of another origin must send Access-Control-Allow-Origin"
        cause = f"{error}{cors if http.IN_BROWSER else ''}"
        raise LoadError(f"{site + path} cannot be fetched: {cause}") from None
    if response.status != 200:
        raise LoadError(f"{site + path} cannot be fetched: the site answers {response.status}")
    return response.body
