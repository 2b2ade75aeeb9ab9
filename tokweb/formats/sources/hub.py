"""Which files of a model on the Hugging Face Hub make up its tokenizer."""

import os
import warnings
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from tokweb.errors import LoadError
from tokweb.formats import file_names
from tokweb.formats.sources import hub_address, hub_client, site_presets
from tokweb.formats.sources.files import TEMPLATE_FOLDER
from tokweb.formats.sources.hub_client import BusyError, Client, UnreachableError

_TEMPLATES = (file_names.CHAT_TEMPLATE, file_names.PROCESSOR_CHAT_TEMPLATE)
_SETTINGS = (
    file_names.TOKENIZER_CONFIG,
    file_names.SPECIAL_TOKENS_MAP,
    file_names.ADDED_TOKENS,
    file_names.MODEL_CONFIG,
    file_names.GENERATION_CONFIG,
    *_TEMPLATES,
)

FORMS: dict[str, tuple[str, ...]] = {
    "tokenizer.json": _SETTINGS,
    "tokenizer/tokenizer.json": _SETTINGS,
    "tokenizer.model": _SETTINGS,
    "spiece.model": _SETTINGS,
    "sentencepiece.bpe.model": _SETTINGS,
    "spm.model": _SETTINGS,
    "source.spm": ("target.spm", "vocab.json", "target_vocab.json", *_SETTINGS),
    "tekken.json": _SETTINGS,
    "vocab.json": ("merges.txt", *_SETTINGS),
    "vocab.txt": _SETTINGS,
    "tiktoken.model": _SETTINGS,
    "qwen.tiktoken": _SETTINGS,
    "tokenizer/vocab.json": ("merges.txt", *_SETTINGS),
    "tokenizer/spiece.model": _SETTINGS,
}
"""In order of preference: a tokenizer's file, and those in the same folder that it may need.

The library, the page and a site's presets all go by this one list.
"""

LISTED = ("*.tiktoken", f"{TEMPLATE_FOLDER}/*.jinja")
"""Files whose names only the model's listing can tell: rank files, and named chat templates."""

_RANK_FILES, _NAMED_TEMPLATES = LISTED
# With these, the files beside them decide the ids.
_VOCABULARIES = ("vocab.json", "vocab.txt", "source.spm")


def download(
    identifier: str,
    revision: str = "main",
    token: str | bool | None = None,
    *,
    subfolder: str = "",
    also: Sequence[str] = (),
    cache: hub_client.Cache | None = None,
) -> dict[str, bytes]:
    """The files of the model's best form of tokenizer, for `read_spec`.

    `identifier` is a name or an address. `also` names further files to bring if they exist.
    In a site's notebook, the site's own copy comes first.
    """
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    address = hub_address.parse(identifier, revision or "main", subfolder, endpoint)
    asks_for_more = also or (cache and cache.force_download)
    is_plain = address == hub_address.Address(address.name, "main") and not asks_for_more
    site = site_presets.SitePresets()
    if is_plain and (bundled := site.files_of(address.name)):
        return bundled
    library = hub_client.installed_library()
    sent = hub_client.token_to_send(token, library)
    client = Client(
        address.name, address.revision, sent, endpoint, library, cache or hub_client.Cache()
    )
    root = f"{address.folder}/" if address.folder else ""
    main, content = _first_form(client, root, address.file, site)
    folder, base = main.removesuffix(main.rpartition("/")[2]), main.rpartition("/")[2]
    beside = _optional(client, root + folder, (*FORMS.get(main, _SETTINGS), *also), base)
    if file_names.CHAT_TEMPLATE in beside:
        named = _listed(client, root + folder, _NAMED_TEMPLATES)
        beside |= _optional(client, root + folder, named, base)
    return {main: content} | {folder + name: data for name, data in beside.items()}


def _first_form(
    client: Client, root: str, named_file: str, site: site_presets.SitePresets
) -> tuple[str, bytes]:
    unknown: dict[str, UnreachableError] = {}
    for name in _candidates(client, root, named_file):
        try:
            content = client.fetch(root + name)
        except UnreachableError as error:
            # The cache may still hold a later form.
            unknown[name] = error
            continue
        if content is not None:
            if "tokenizer.json" in unknown:
                warnings.warn(
                    f"the Hub cannot be reached, so {client.name} is read from the {name} in the "
                    "cache; if it has a tokenizer.json, that may give other ids",
                    stacklevel=4,
                )
            return name, content
    for failure in unknown.values():
        if bundled := site.repos():
            fact = f"{failure.fact}. This site has its own copy of {', '.join(bundled)}"
            raise UnreachableError(fact)
        raise failure
    where = f"{client.name}/{root}" if root else client.name
    tried = ", ".join(_candidates(client, root, named_file))
    raise LoadError(
        f"no tokenizer was found in {where} on the Hub (none of {tried}): check the name; "
        "for a GGUF file, download it",
        remedy="downloaded",
    )


def _candidates(client: Client, root: str, named_file: str) -> Iterator[str]:
    """The files that may hold the tokenizer. The listing is asked for only if it comes to that."""
    if named_file.lower().endswith(".gguf"):
        raise LoadError(f"{named_file} holds a whole model: download it", remedy="downloaded")
    if named_file in FORMS or named_file.endswith((".tiktoken", ".model")):
        yield named_file
        return
    yield from FORMS
    rank_files = [name for name in _listed(client, root, _RANK_FILES) if "/" not in name]
    if len(rank_files) > 1:
        raise LoadError(
            f"{client.name} holds several tokenizers ({', '.join(rank_files)}): "
            "give the address of one of them"
        )
    yield from rank_files


def _listed(client: Client, folder: str, pattern: str) -> list[str]:
    inside = [path.removeprefix(folder) for path in client.paths() if path.startswith(folder)]
    return sorted(name for name in inside if fnmatchcase(name, pattern) and ".." not in name)


def _optional(client: Client, folder: str, names: Sequence[str], main: str) -> dict[str, bytes]:
    """Those of `names` that exist. Failing to learn that is fatal only where ids depend on it."""
    found, missed = {}, []
    for name in names:
        try:
            if (content := client.fetch(folder + name)) is not None:
                found[name] = content
        except (BusyError, UnreachableError) as error:
            if main in _VOCABULARIES and name in FORMS[main] and name not in _TEMPLATES:
                raise
            # Other programs fill the cache with only the files that they use, so offline most
            # names are unknown. As in transformers, those count as absent.
            if (
                isinstance(error, BusyError)
                or not client.library
                or name == file_names.TOKENIZER_CONFIG
            ):
                missed.append(name)
    if missed:
        warnings.warn(
            f"{client.name} was loaded without {', '.join(missed)}, which the Hub did not deliver: "
            "special tokens, settings or the chat template may be missing until it does",
            stacklevel=4,
        )
    return found
