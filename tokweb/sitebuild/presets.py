"""The tokenizers that a site offers beside its embedded example."""

import importlib.util
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tokweb.errors import LoadError
from tokweb.formats.sources import http, hub, hub_settings
from tokweb.formats.sources.files import TEMPLATE_FOLDER
from tokweb.loading import load
from tokweb.sitebuild.tools import BuildError

DEFAULT_REPOS = (
    "openai-community/gpt2",
    "google-bert/bert-base-uncased",
    "answerdotai/ModernBERT-base",
    "google-t5/t5-small",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
)
_PATIENCE_SECONDS = 5
_LARGEST_FILE = 256 * 2**20


@dataclass(frozen=True, slots=True)
class Preset:
    """A tokenizer's files by name, and the Hub repository that they came from, if any."""

    name: str
    repo: str | None
    files: dict[str, bytes]


def find_preset(source: str) -> Preset:
    """The preset for a local file or folder, or else for a Hub repository. It is known to load."""
    path = Path(source).absolute()
    try:
        if path.is_file():
            name = path.parent.name if path.name == "tokenizer.json" else path.stem
            preset = Preset(name or path.stem, None, {path.name: _read(path)})
        elif path.is_dir():
            preset = Preset(path.resolve().name, None, _checkpoint_files(path))
        elif source.startswith((".", os.sep)):
            raise LoadError("there is no such file or folder")
        else:
            preset = Preset(source.rpartition("/")[2], source, _flattened(hub.download(source)))
        load(preset.files)
    except LoadError as error:
        raise error.recast(BuildError, f"preset {source}") from None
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
            note(f"Leaving out {error}")
    return presets


def _checkpoint_files(folder: Path) -> dict[str, bytes]:
    """What a download from the Hub would bring: the rest of the folder must not be published."""
    for main, companions in hub.FORMS.items():
        if (folder / main).is_file():
            home = (folder / main).parent
            templates = sorted(home.glob(f"{TEMPLATE_FOLDER}/*.jinja"))
            paths = [folder / main, *(home / name for name in companions), *templates]
            return {p.relative_to(home).as_posix(): _read(p) for p in paths if p.is_file()}
    raise LoadError(f"it has none of {', '.join(hub.FORMS)}; name the tokenizer's file itself")


def _flattened(files: dict[str, bytes]) -> dict[str, bytes]:
    """Without the subfolder that the files were in. Named chat templates keep their own."""
    return {
        "/".join(name.split("/")[-2 if f"{TEMPLATE_FOLDER}/" in name else -1 :]): data
        for name, data in files.items()
    }


def _read(path: Path) -> bytes:
    if path.stat().st_size > _LARGEST_FILE:
        raise LoadError(f"{path.name} is over 256 MB: `tokweb convert` gives the tokenizer alone")
    return path.read_bytes()


def _hub_answers() -> bool:
    """Ask once and briefly: a download would retry for minutes."""
    if hub_settings.is_offline():
        return False
    url = f"{hub_settings.endpoint()}/{DEFAULT_REPOS[0]}/resolve/main/tokenizer_config.json"
    answered = threading.Event()

    def ask() -> None:
        # Whatever goes wrong, the Hub is of no use now.
        with suppress(Exception):
            if _status(url) < 400:
                answered.set()

    # Importing takes no part of the time allowed.
    with suppress(ImportError):
        importlib.import_module("huggingface_hub.file_download")
    # In a thread, because no socket timeout covers a stalled name look-up.
    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(_PATIENCE_SECONDS)
    return answered.is_set()


def _status(url: str) -> int:
    """Asked as the downloads will ask, since the two clients may trust different certificates."""
    if importlib.util.find_spec("huggingface_hub") is None:
        return http.get(url, {}).status
    from huggingface_hub import get_session

    return get_session().head(url, timeout=_PATIENCE_SECONDS).status_code
