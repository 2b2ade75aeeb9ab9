"""The tokenizers that a site offers beside its embedded example."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tokweb.errors import LoadError
from tokweb.formats import read_spec
from tokweb.web.builder.tools import SITE_EXTRA_ADVICE, BuildError

DEFAULT_REPOS = (
    "openai-community/gpt2",
    "google-bert/bert-base-uncased",
    "answerdotai/ModernBERT-base",
    "google-t5/t5-small",
)
_FORMS = (
    ("tokenizer.json",),
    ("tokenizer/tokenizer.json",),
    ("tokenizer.model",),
    ("spiece.model",),
    ("sentencepiece.bpe.model",),
    ("vocab.json", "merges.txt"),
    ("vocab.txt",),
)
_CONFIGS = ("tokenizer_config.json", "special_tokens_map.json")
_PATIENCE_SECONDS = 5
_LARGEST_FILE = 256 * 2**20


@dataclass(frozen=True, slots=True)
class Preset:
    name: str
    repo: str | None
    files: dict[str, Path]


def find_preset(source: str) -> Preset:
    """The preset for a local file or folder, or else for a Hub repository. It is known to load."""
    preset = _locate(source)
    try:
        read_spec({name: path.read_bytes() for name, path in preset.files.items()})
    except LoadError as error:
        raise BuildError(f"preset {source}: {error}") from None
    return preset


def default_presets(note: Callable[[str], object]) -> list[Preset]:
    """Those of `DEFAULT_REPOS` that can be had now."""
    if not _hub_answers():
        note("The Hugging Face Hub does not answer, so the page has only its own example.")
        return []
    presets = []
    for repo in DEFAULT_REPOS:
        try:
            presets.append(find_preset(repo))
        except BuildError as error:
            note(f"Leaving out a preset: {error}")
    return presets


def _locate(source: str) -> Preset:
    path = Path(source)
    if path.is_file():
        if path.stat().st_size > _LARGEST_FILE:
            raise BuildError(f"preset {source} is over 256 MB: `tokweb convert` it first")
        name = path.resolve().parent.name if path.name == "tokenizer.json" else path.stem
        return Preset(name or path.stem, None, {path.name: path})
    if path.is_dir():
        files = _gather(source, lambda name: path / name if (path / name).is_file() else None)
        return Preset(path.resolve().name, None, files)
    files = _gather(source, lambda name: _download(source, name))
    return Preset(source.rpartition("/")[2], source, files)


def _gather(source: str, locate: Callable[[str], Path | None]) -> dict[str, Path]:
    for form in _FORMS:
        if locate(form[0]):
            beside = form[0].removesuffix(Path(form[0]).name)
            names = [*form, *(beside + config for config in _CONFIGS)]
            return {Path(name).name: path for name in names if (path := locate(name))}
    raise BuildError(f"found no tokenizer.json, SentencePiece model or vocabulary in {source}")


def _download(repo: str, name: str) -> Path | None:
    try:
        import huggingface_hub
        from huggingface_hub import errors
    except ImportError:
        raise BuildError(f"preset {repo} needs huggingface_hub: {SITE_EXTRA_ADVICE}") from None
    try:
        return Path(huggingface_hub.hf_hub_download(repo, name))
    except errors.LocalEntryNotFoundError as error:
        # A mirror's 404 lacks the header by which the client tells a missing file.
        answer = error.__cause__
        if isinstance(answer, errors.HfHubHTTPError) and answer.response.status_code == 404:
            return None
        cause = "the Hub does not answer or refuses it, and it is not in the Hub's local cache"
    except errors.EntryNotFoundError:
        return None
    except errors.GatedRepoError:
        cause = "it is gated: accept its terms on the Hub, then run `hf auth login`"
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        cause = "it is neither a path here nor a repository that you can read on the Hub"
    except Exception as error:  # The Hub's client lets its HTTP library's own errors through.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
    raise BuildError(f"cannot get preset {repo}: {cause}")


def _hub_answers() -> bool:
    """Ask once and briefly: a download would retry for minutes."""
    try:
        import huggingface_hub as hub
    except ImportError:
        return False
    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        return False
    answered = threading.Event()

    def ask() -> None:
        url = hub.hf_hub_url(DEFAULT_REPOS[0], "tokenizer.json")
        try:
            if hub.get_session().head(url, timeout=_PATIENCE_SECONDS).status_code < 400:
                answered.set()
        except Exception:  # Whatever went wrong, the Hub is of no use now.
            return

    # In a thread, because no socket timeout covers a stalled name look-up.
    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(_PATIENCE_SECONDS)
    return answered.is_set()
