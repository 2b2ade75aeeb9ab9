"""Files of one model on the Hub: through huggingface_hub if it is installed, or else directly."""

import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from urllib.parse import quote

from tokweb.errors import LoadError
from tokweb.formats import atomic
from tokweb.formats.sources import files, http

_BUSY = (429, 502, 503, 504)
_WAITS_IN_SECONDS = (1, 2, 4)
_LONGEST_WAIT_IN_SECONDS = 20


class BusyError(LoadError):
    """The Hub kept asking for patience, or failed, so whether a file exists is not known."""


class UnreachableError(LoadError):
    """The Hub gave no answer, and the cache does not know the file."""


@dataclass(frozen=True, slots=True)
class Cache:
    """How huggingface_hub is to use its cache, under the names of its own arguments."""

    cache_dir: str | os.PathLike[str] | None = None
    force_download: bool = False
    local_files_only: bool = False


@dataclass(slots=True)
class Client:
    """`token` is None for a request without one."""

    name: str
    revision: str
    token: str | None
    endpoint: str
    library: ModuleType | None
    cache: Cache
    waits: tuple[int, ...] = _WAITS_IN_SECONDS
    """The pauses between tries. None is left once waiting has proved useless."""
    gave_up: LoadError | None = None
    """Once the Hub has failed, only the cache is asked: each further try would wait as long."""

    def __post_init__(self) -> None:
        if self.cache.local_files_only:
            self.gave_up = UnreachableError(
                f"{self.name} is neither a folder here nor in the cache of huggingface_hub: "
                "leave out local_files_only to download it"
            )

    def fetch(self, path: str) -> bytes | None:
        """A file's content; None if the model has no such file."""
        if self.gave_up is None:
            try:
                return self._fetch_patiently(path)
            except UnreachableError as error:
                self.gave_up = error
        if self.library:
            known = self.library.try_to_load_from_cache(
                self.name, path, self.cache.cache_dir, self.revision
            )
            # The cache also remembers which files the model does not have.
            if known is not None:
                return files.on_disk(known, path).read() if isinstance(known, str) else None
        raise self.gave_up

    def paths(self) -> list[str]:
        """Every file of the model, as far as the Hub or else the cache will tell."""
        offline = self.gave_up or (self.library and self.library.constants.HF_HUB_OFFLINE)
        url = f"{self.endpoint}/api/models/{self.name}/revision/{quote(self.revision, safe='')}"
        # Mirrors often lack this route, or answer it with something else.
        with suppress(LoadError, ValueError, LookupError, TypeError):
            if not offline:
                listed = json.loads(self._get(url).body)["siblings"]
                return [str(entry["rfilename"]) for entry in listed]
        if self.library:
            with suppress(OSError, ValueError):
                folder = self.library.snapshot_download(
                    self.name,
                    revision=self.revision,
                    cache_dir=self.cache.cache_dir,
                    local_files_only=True,
                )
                return [path.relative_to(folder).as_posix() for path in Path(folder).rglob("*")]
        return []

    def _fetch_patiently(self, path: str) -> bytes | None:
        response = self._ask(path)
        # Recent releases of huggingface_hub have already tried several times.
        for usual_wait in self.waits[: 1 if self.library else None]:
            asked = response.retry_after
            wait = int(asked) if asked.isdecimal() else usual_wait
            if response.status not in _BUSY or wait > _LONGEST_WAIT_IN_SECONDS:
                break
            time.sleep(wait)
            response = self._ask(path)
        if response.status in _BUSY:
            self.waits = ()
        if response.status == 200:
            return response.body
        if response.status == 404 and response.error_code in ("", "EntryNotFound"):
            return None
        raise self._refusal(path, response.status, response.error_code)

    def _ask(self, path: str) -> http.Response:
        if self.library:
            return self._ask_library(self.library, path)
        revision = quote(self.revision, safe="")
        return self._get(f"{self.endpoint}/{self.name}/resolve/{revision}/{quote(path)}")

    def _get(self, url: str) -> http.Response:
        try:
            return http.get(url, {"Authorization": f"Bearer {self.token}"} if self.token else {})
        except ConnectionError as error:
            raise self._unreachable(error) from None

    def _ask_library(self, library: ModuleType, path: str) -> http.Response:
        try:
            cached = library.hf_hub_download(
                self.name,
                path,
                revision=self.revision,
                token=self.token or False,
                endpoint=self.endpoint,
                cache_dir=self.cache.cache_dir,
                force_download=self.cache.force_download,
            )
        # Its errors differ between releases, and include those of whichever HTTP client it uses.
        except Exception as error:
            for cause in (error, error.__cause__):
                if (response := getattr(cause, "response", None)) is not None:
                    return http.refusal(response.status_code, response.headers)
            if isinstance(error, OSError) and error.errno in (*atomic.DISK_FULL, *atomic.READ_ONLY):
                folder = self.cache.cache_dir or library.constants.HF_HUB_CACHE
                setting = "cache_dir" if self.cache.cache_dir else "HF_HUB_CACHE"
                raise LoadError(
                    f"{self.name} cannot be stored in the Hub's cache, {folder} "
                    f"({error.strerror}): set {setting} to a folder that you may write to, on a "
                    "disk with room"
                ) from None
            raise self._unreachable(type(error.__cause__ or error).__name__) from error
        return http.Response(200, body=files.on_disk(cached, path).read())

    def _unreachable(self, cause: object) -> UnreachableError:
        return UnreachableError(
            f"{self.endpoint} cannot be reached for {self.name} ({cause}): check the connection, "
            "or download the model",
            remedy="downloaded",
        )

    def _refusal(self, path: str, status: int, code: str) -> LoadError:
        if code == "GatedRepo":
            then = "check that your token is of that account" if self.token else "log in"
            return LoadError(
                f"{self.name} is gated: accept its terms at {self.endpoint}/{self.name}, "
                f"then {then}",
                remedy=None if self.token else "token",
            )
        # To a token that it accepts, the Hub reports a missing or private model as 404.
        if status == 401 and self.token:
            return LoadError(
                f"{self.endpoint} did not accept your token for {self.name} (401): it is invalid "
                "or expired. Make a new one, and check the name",
                remedy="no token",
            )
        if status == 403:
            return LoadError(
                f"{self.endpoint} denies access to {self.name} (403): it is gated and this token "
                "does not cover it, or the network blocks it"
            )
        if code == "RevisionNotFound":
            return LoadError(f"{self.name} has no revision {self.revision!r}")
        if code == "RepoNotFound" or status in (401, 404):
            return LoadError(
                f"{self.name} was not found on the Hub: check the name; if it is private or "
                "gated, log in",
                remedy="token",
            )
        why = " (too many requests)" if status == 429 else ""
        return BusyError(
            f"{self.endpoint} answered {status}{why} for {self.name}/{path}: try later"
        )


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


def token_to_send(token: str | bool | None, library: ModuleType | None) -> str | None:
    """A string is sent, False sends none, None sends the login if there is one, True insists."""
    if token is False:
        return None
    found = token if isinstance(token, str) and token else os.environ.get("HF_TOKEN")
    if not found and library:
        if token is True or not library.constants.HF_HUB_DISABLE_IMPLICIT_TOKEN:
            found = library.get_token()
    elif not found and token is True:
        found = _stored_login()
    found = (found or "").strip()
    if token is True and not found:
        raise LoadError(
            "token=True asks for your Hub login, and there is none: run `hf auth login`, "
            "set HF_TOKEN, or pass the token itself"
        )
    if not (found.isascii() and found.isprintable()):
        # The error for a bad header would show the token.
        raise LoadError("the Hub token has characters that no token has: copy it again")
    return found or None


def _stored_login() -> str:
    """The token that `hf auth login` saved."""
    cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{cache}/huggingface"
    with suppress(OSError, ValueError, RuntimeError):
        return Path(os.environ.get("HF_TOKEN_PATH") or f"{home}/token").expanduser().read_text()
    return ""
