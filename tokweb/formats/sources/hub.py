"""The tokenizer files of a model on the Hugging Face Hub."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from urllib.parse import quote

from tokweb.errors import LoadError
from tokweb.formats import configs
from tokweb.formats.sources import files, http

_NAME = r"(?:[A-Za-z0-9_][\w.-]*/)?[A-Za-z0-9_][\w.-]*"
_ROLE_FILES = (configs.TOKENIZER_CONFIG, configs.SPECIAL_TOKENS_MAP)
_VOCAB_SETTINGS = (configs.ADDED_TOKENS, configs.MODEL_CONFIG)

# In order of preference: a tokenizer's file, and the others that it may need.
FORMS = {
    "tokenizer.json": _ROLE_FILES,
    "tokenizer/tokenizer.json": _ROLE_FILES,
    "tokenizer.model": _ROLE_FILES,
    "spiece.model": _ROLE_FILES,
    "sentencepiece.bpe.model": _ROLE_FILES,
    "vocab.json": ("merges.txt", *_ROLE_FILES, *_VOCAB_SETTINGS),
    "vocab.txt": (*_ROLE_FILES, *_VOCAB_SETTINGS),
}


@dataclass(frozen=True, slots=True)
class _Repo:
    name: str
    revision: str
    token: str | None
    endpoint: str

    def refusal(self, filename: str, status: int, code: str) -> LoadError:
        access = "pass token=... or set HF_TOKEN"
        if code == "GatedRepo":
            return LoadError(
                f"{self.name} is gated: accept its terms at {self.endpoint}/{self.name}, "
                f"then {access}"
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
                f"gated, {access}"
            )
        return LoadError(f"{self.endpoint} answered {status} for {self.name}/{filename}: try later")

    def unreachable(self, cause: object) -> LoadError:
        return LoadError(
            f"{self.endpoint} cannot be reached for {self.name} ({cause}): check the connection, "
            "or download the files and use tokweb.load"
        )


def download(identifier: str, revision: str = "main", token: str | None = None) -> dict[str, bytes]:
    """The files of the model's best form of tokenizer, for `read_spec`."""
    if not re.fullmatch(_NAME, identifier, re.ASCII) or ".." in identifier:
        raise LoadError(
            f"{identifier!r} is not a Hub name like 'openai-community/gpt2'; "
            "for a file or a folder, use tokweb.load"
        )
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    repo = _Repo(identifier, revision, token or os.environ.get("HF_TOKEN"), endpoint)
    fetch = _transport()
    for filename, companions in FORMS.items():
        if (content := fetch(repo, filename)) is not None:
            folder = filename.removesuffix(filename.rpartition("/")[2])
            others = {folder + name: fetch(repo, folder + name) for name in companions}
            return {filename: content} | {
                name: data for name, data in others.items() if data is not None
            }
    raise LoadError(
        f"no tokenizer was found in {identifier} on the Hub (none of {', '.join(FORMS)}): "
        "check the name; for a GGUF file, download it and use tokweb.load"
    )


def _transport() -> Callable[[_Repo, str], bytes | None]:
    """huggingface_hub brings its cache and the user's login, but needs sockets."""
    if not http.IN_BROWSER:
        try:
            import_module("huggingface_hub")
        except ImportError:
            return _fetch_directly
        return _fetch_with_library
    return _fetch_directly


def _is_absent(status: int, code: str) -> bool:
    return status == 404 and code in ("", "EntryNotFound")


def _fetch_directly(repo: _Repo, filename: str) -> bytes | None:
    url = f"{repo.endpoint}/{repo.name}/resolve/{quote(repo.revision, safe='')}/{filename}"
    token = (repo.token or "").strip()
    if not (token.isascii() and token.isprintable()):
        # The error for a bad header would show the token.
        raise LoadError("the Hub token has characters that no token has: copy it again")
    try:
        response = http.get(url, {"Authorization": f"Bearer {token}"} if token else {})
    except ConnectionError as error:
        raise repo.unreachable(error) from None
    if response.status == 200:
        return response.body
    if _is_absent(response.status, response.error_code):
        return None
    raise repo.refusal(filename, response.status, response.error_code)


def _fetch_with_library(repo: _Repo, filename: str) -> bytes | None:
    library = import_module("huggingface_hub")
    try:
        path = library.hf_hub_download(
            repo.name, filename, revision=repo.revision, token=repo.token, endpoint=repo.endpoint
        )
    # Its errors differ between releases, and include those of whichever HTTP client it uses.
    except Exception as error:
        response = getattr(error, "response", None)
        if response is None:
            response = getattr(error.__cause__, "response", None)
        if response is not None:
            status, code = response.status_code, response.headers.get("X-Error-Code", "")
            if _is_absent(status, code):
                return None
            raise repo.refusal(filename, status, code) from None
        # Offline, the cache still knows which files the model does not have.
        known = library.try_to_load_from_cache(repo.name, filename, revision=repo.revision)
        if known is not None and not isinstance(known, str):
            return None
        raise repo.unreachable(type(error.__cause__ or error).__name__) from error
    return files.on_disk(path, filename).read()
