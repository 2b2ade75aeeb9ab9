"""The environment variables of huggingface_hub, which count whether or not it is installed."""

import os
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType

from tokweb.errors import LoadError
from tokweb.formats.sources import http


def endpoint() -> str:
    """The address of the Hub, or of the mirror that stands in for it."""
    return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")


def installed_library() -> ModuleType | None:
    """huggingface_hub brings its cache and the user's login, but needs sockets."""
    if http.IN_BROWSER:
        return None
    try:
        # The package loads its modules lazily, and `constants` is used before any download.
        import_module("huggingface_hub.constants")
        return import_module("huggingface_hub")
    except ImportError:
        return None


def is_offline(library: ModuleType | None = None) -> bool:
    """Whether the user has forbidden requests to the Hub."""
    setting = os.environ.get("HF_HUB_OFFLINE") or os.environ.get("TRANSFORMERS_OFFLINE")
    return _is_on(setting) or bool(library and library.constants.HF_HUB_OFFLINE)


def token_to_send(token: str | bool | None, library: ModuleType | None) -> str | None:
    """A string is sent, False sends none, None sends the login if there is one, True insists."""
    if token is False or (not token and _keeps_login_back(library)):
        return None
    found = token if isinstance(token, str) and token else _login(library, insists=token is True)
    found = found.strip()
    if token is True and not found:
        raise LoadError(
            "token=True asks for your Hub login, and there is none: run `hf auth login`, "
            "set HF_TOKEN, or pass the token itself"
        )
    if not (found.isascii() and found.isprintable()):
        # The error for a bad header would show the token.
        raise LoadError("the Hub token has characters that no token has: copy it again")
    return found or None


def _keeps_login_back(library: ModuleType | None) -> bool:
    return _is_on(os.environ.get("HF_HUB_DISABLE_IMPLICIT_TOKEN")) or bool(
        library and library.constants.HF_HUB_DISABLE_IMPLICIT_TOKEN
    )


def _login(library: ModuleType | None, *, insists: bool) -> str:
    if found := os.environ.get("HF_TOKEN") or os.environ.get("HUGGING_FACE_HUB_TOKEN"):
        return found
    if library:
        return library.get_token() or ""
    return _stored_login() if insists else ""


def _stored_login() -> str:
    """The token that `hf auth login` saved."""
    cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{cache}/huggingface"
    with suppress(OSError, ValueError, RuntimeError):
        return Path(os.environ.get("HF_TOKEN_PATH") or f"{home}/token").expanduser().read_text()
    return ""


def _is_on(setting: str | None) -> bool:
    return (setting or "").upper() in ("1", "ON", "YES", "TRUE")
