"""The files of one commit of a model on the Hub: the requests, the retries and the refusals."""

import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from urllib.parse import quote

from tokweb.errors import LoadError
from tokweb.formats import file_names
from tokweb.formats.sources import http

# The statuses that huggingface_hub tries again.
BUSY = (408, 429, 500, 502, 503, 504)
_LONGEST_WAIT_IN_SECONDS = 20
_COMMIT = re.compile("[0-9a-f]{40}")
# As in `RateLimit: "resolvers";r=0;t=55`: no request remains, for 55 seconds.
_LIMIT_REACHED = re.compile(r";\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d{1,9})")


class UnreachableError(LoadError):
    """The Hub gave no whole answer."""


class NotCachedError(UnreachableError):
    """Only the cache can be asked, and it lacks the file. The model may or may not have one."""


class Client:
    """Asks the Hub directly, with no cache. `token` is None for requests without one.

    A branch can move between two requests, so all files come from the commit that it names first.
    """

    waits: tuple[int, ...] = (1, 2, 4)
    """The seconds before each new try, unless the Hub names its own."""

    def __init__(self, name: str, revision: str, endpoint: str, token: str | None = None) -> None:
        self.name = name
        self.revision = revision
        self.endpoint = endpoint
        self.token = token
        self.commit: str | None = None
        self.listed: list[str] | None = None
        """Every file of the model, once that is known."""
        self._pin(revision)

    def start(self) -> None:
        """Learn the commit, and if possible its files, which spares asking for absent ones."""
        # The listing has a lower rate limit than files have, and many mirrors lack it.
        with suppress(UnreachableError):
            self._take_listing(self.get(self.listing_url()))
        if self.commit is None:
            # A browser hides the headers of a redirect, which is the answer for any large file.
            self.fetch(file_names.TOKENIZER_CONFIG)

    def fetch(self, path: str) -> bytes | None:
        """A file's content; None if the model has no such file."""
        if self.listed is not None and path not in self.listed:
            return None
        response = self._patiently(partial(self._ask, path))
        self._pin(response.headers.get("x-repo-commit"))
        if response.status == 200:
            return response.body
        if response.status == 404 and _error_code(response) in ("", "EntryNotFound"):
            if self.listed is None:
                return None
            raise LoadError(
                f"{self.endpoint} lists {self.name}/{path}, but answers 404 for it",
                remedy="downloaded",
            )
        raise self._refusal(f"{self.name}/{path}", response)

    def paths(self) -> list[str]:
        """Every file of the model. There are none where a mirror does not list them."""
        if self.listed is None:
            response = self._patiently(lambda: self.get(self.listing_url()))
            if response.status in BUSY:
                raise self._refusal(f"the list of the files of {self.name}", response)
            self._take_listing(response)
        return self.listed or []

    def get(self, url: str) -> http.Response:
        """One request."""
        try:
            return http.get(url, self._headers())
        except ConnectionError as error:
            raise self.unreachable(error) from None

    def pause(self, seconds: int) -> None:
        """Wait before the next request."""
        time.sleep(seconds)

    def unreachable(self, cause: object) -> UnreachableError:
        """The error for a request that got no whole answer."""
        return UnreachableError(
            f"{self.endpoint} cannot be reached for {self.name} ({cause}): check the connection, "
            "or download the model",
            remedy="downloaded",
        )

    def listing_url(self) -> str:
        """Where the Hub names the commit and its files."""
        revision = quote(self.commit or self.revision, safe="")
        return f"{self.endpoint}/api/models/{self.name}/revision/{revision}"

    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def _pin(self, commit: object) -> None:
        if self.commit is None and isinstance(commit, str) and _COMMIT.fullmatch(commit):
            self.commit = commit

    def _ask(self, path: str) -> http.Response:
        revision = quote(self.commit or self.revision, safe="")
        return self.get(f"{self.endpoint}/{self.name}/resolve/{revision}/{quote(path)}")

    def _take_listing(self, response: http.Response) -> None:
        # A mirror may answer this route with anything.
        with suppress(ValueError, LookupError, TypeError):
            model = json.loads(response.body)
            self.listed = [str(entry["rfilename"]) for entry in model["siblings"]]
            self._pin(model.get("sha"))

    def _patiently(self, ask: Callable[[], http.Response]) -> http.Response:
        response = ask()
        for usual_wait in self.waits:
            asked = _asked_wait(response)
            wait = usual_wait if asked is None else asked
            if response.status not in BUSY or wait > _LONGEST_WAIT_IN_SECONDS:
                break
            self.pause(wait)
            response = ask()
        return response

    def _refusal(self, what: str, response: http.Response) -> LoadError:
        status, code = response.status, _error_code(response)
        if code == "GatedRepo":
            fact = f"{self.name} is gated: accept its terms at {self.endpoint}/{self.name}"
            if self.token:
                return LoadError(f"{fact}, then check that your token is of that account")
            return LoadError(fact, remedy="token")
        # To a token that it accepts, the Hub reports a missing or private model as 404.
        if status == 401 and self.token:
            return LoadError(
                f"{self.endpoint} did not accept your token for {self.name} (401): it is invalid "
                "or expired. Make a new one, and check the name",
                remedy="no token",
            )
        if status == 403:
            return LoadError(
                f"{self.endpoint} denies access to {self.name} (403): it is gated and your login "
                "does not cover it, or the network blocks it"
            )
        if code == "RevisionNotFound":
            return LoadError(f"{self.name} has no revision {self.revision!r}")
        if code == "RepoNotFound" or status in (401, 404):
            return LoadError(
                f"{self.name} was not found on the Hub: check the name. It may be private or gated",
                remedy="token",
            )
        why = " (too many requests)" if status == 429 else ""
        wait = _asked_wait(response) or 0
        when = f"again in {wait} seconds" if wait > _LONGEST_WAIT_IN_SECONDS else "later"
        return LoadError(f"{self.endpoint} answered {status}{why} for {what}: try {when}")


def _error_code(response: http.Response) -> str:
    return response.headers.get("x-error-code", "")


def _asked_wait(response: http.Response) -> int | None:
    """The seconds that the Hub asks for. `Retry-After` may be a date, which is passed over."""
    limit = _LIMIT_REACHED.search(response.headers.get("ratelimit", ""))
    if limit and response.status == 429:
        return int(limit[1]) + 1  # The Hub rounds down.
    after = response.headers.get("retry-after", "").strip()
    return int(after) if re.fullmatch("[0-9]{1,9}", after) else None
