"""A model's files through huggingface_hub, whose cache other programs share."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from tokweb.errors import LoadError
from tokweb.formats import atomic
from tokweb.formats.sources import files, http, hub_settings
from tokweb.formats.sources.hub_client import Client, NotCachedError, UnreachableError

_TIMEOUT_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Cache:
    """How huggingface_hub is to use its cache, under the names of its own arguments."""

    cache_dir: str | os.PathLike[str] | None = None
    force_download: bool = False
    local_files_only: bool = False


class CachingClient(Client):
    """`offline` says why only the cache is to be asked, if that is so."""

    waits = (1,)  # Recent releases of huggingface_hub have already tried several times.

    def __init__(
        self,
        name: str,
        revision: str,
        token: str | None,
        library: ModuleType,
        cache: Cache,
        offline: str | None,
    ) -> None:
        super().__init__(name, revision, hub_settings.endpoint(), token)
        self._library = library
        self._cache = cache
        self._away = None if offline is None else NotCachedError(offline)
        """Once it is set, only the cache is asked: each further try would wait as long."""
        self._has_answered = False
        self._first_path: str | None = None

    def start(self) -> None:
        """The first file pins the commit. Asking by the revision's name lets the cache note it."""
        if self._away:
            self._turn_to_cache(self._away)

    def fetch(self, path: str) -> bytes | None:
        self._first_path = self._first_path or path
        known = self._in_cache(path)
        # A commit never changes, so what the cache knows of one needs no request.
        is_settled = known is not None and self.commit and not self._cache.force_download
        if self._away is None and not is_settled:
            try:
                return super().fetch(path)
            except UnreachableError as error:
                if self._has_answered or self._answers(self._first_path):
                    raise
                self._turn_to_cache(NotCachedError(error.fact, remedy=error.remedy))
        if isinstance(known, str):
            return self._read(known, path)
        # The cache also remembers which files the model does not have.
        is_absent = known is not None or (self.listed is not None and path not in self.listed)
        if self._away and not is_absent:
            raise self._away
        return None

    def paths(self) -> list[str]:
        """As far as the Hub, or else the cache, will tell."""
        if self._away is None:
            try:
                return super().paths()
            except UnreachableError:
                if self._has_answered or self._answers(self._first_path or ""):
                    raise
        with suppress(OSError, ValueError):
            folder = self._library.snapshot_download(
                self.name,
                revision=self.commit or self.revision,
                cache_dir=self._cache.cache_dir,
                local_files_only=True,
                allow_patterns=[],  # Newer releases refuse a folder that lacks a wanted file.
            )
            return [path.relative_to(folder).as_posix() for path in Path(folder).rglob("*")]
        return []

    def get(self, url: str) -> http.Response:
        """With the library's session, which may trust other certificates than urllib does."""
        session = self._library.get_session()
        try:
            answer = session.get(url, headers=self._headers(), timeout=_TIMEOUT_SECONDS)
        except Exception as error:
            raise self.unreachable(type(error).__name__) from error
        return http.response(answer.status_code, answer.headers, answer.content)

    def _turn_to_cache(self, why: NotCachedError) -> None:
        self._away = why
        # Only newer releases keep a listing, and only after `snapshot_download`.
        with suppress(Exception):
            tree = self._library.get_cached_repo_tree(
                self.name, revision=self.commit or self.revision, cache_dir=self._cache.cache_dir
            )
            self.listed = [file.path for file in tree]

    def _in_cache(self, path: str) -> object:
        """A file's path; None if the cache knows nothing; or else a mark that there is no file."""
        return self._library.try_to_load_from_cache(
            self.name, path, self._cache.cache_dir, self.commit or self.revision
        )

    def _answers(self, path: str) -> bool:
        """The library serves a cached file without saying whether the Hub could be reached."""
        url = self._library.hf_hub_url(
            self.name, path, revision=self.commit or self.revision, endpoint=self.endpoint
        )
        try:
            self._library.get_hf_file_metadata(url, token=self.token or False)
        except Exception as error:
            return _response_in(error) is not None
        return True

    def _ask(self, path: str) -> http.Response:
        known = self._in_cache(path)
        try:
            cached = self._library.hf_hub_download(
                self.name,
                path,
                revision=self.commit or self.revision,
                token=self.token or False,
                endpoint=self.endpoint,
                cache_dir=self._cache.cache_dir,
                force_download=self._cache.force_download,
            )
        # Its errors differ between releases, and include those of whichever HTTP client it uses.
        except Exception as error:
            if response := _response_in(error):
                self._has_answered = True
                return response
            if isinstance(error, OSError) and error.errno in (*atomic.DISK_FULL, *atomic.READ_ONLY):
                raise self._cannot_store(error) from None
            raise self.unreachable(type(error.__cause__ or error).__name__) from error
        self._has_answered |= cached != known
        return http.Response(200, body=self._read(cached, path))

    def _read(self, cached: str, path: str) -> bytes:
        # The cache keeps a file as snapshots/COMMIT/PATH.
        self._pin(Path(cached).parents[path.count("/")].name)
        return files.on_disk(cached, path).read()

    def _cannot_store(self, error: OSError) -> LoadError:
        folder = self._cache.cache_dir or self._library.constants.HF_HUB_CACHE
        setting = "cache_dir" if self._cache.cache_dir else "HF_HUB_CACHE"
        return LoadError(
            f"{self.name} cannot be stored in the Hub's cache, {folder} ({error.strerror}): "
            f"set {setting} to a folder that you may write to, on a disk with room"
        )


def _response_in(error: Exception) -> http.Response | None:
    for cause in (error, error.__cause__):
        if (answer := getattr(cause, "response", None)) is not None:
            return http.response(answer.status_code, answer.headers)
    return None
