"""Which files of a model on the Hugging Face Hub make up its tokenizer."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from tokweb.errors import LoadError
from tokweb.formats import file_names
from tokweb.formats.sources import hub_address, hub_settings, site_presets
from tokweb.formats.sources.files import TEMPLATE_FOLDER
from tokweb.formats.sources.hub_cache import Cache, CachingClient
from tokweb.formats.sources.hub_client import Client, NotCachedError, UnreachableError

_CHANGE_NO_ID = (
    file_names.GENERATION_CONFIG,
    file_names.CHAT_TEMPLATE,
    file_names.PROCESSOR_CHAT_TEMPLATE,
)
_SETTINGS = (
    file_names.TOKENIZER_CONFIG,
    file_names.SPECIAL_TOKENS_MAP,
    file_names.ADDED_TOKENS,
    file_names.MODEL_CONFIG,
    *_CHANGE_NO_ID,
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

# Only the model's listing can tell the names of these.
_RANK_FILES, _NAMED_TEMPLATES = "*.tiktoken", f"{TEMPLATE_FOLDER}/*.jinja"
# With these, the files beside them decide the ids.
_VOCABULARIES = ("vocab.json", "vocab.txt", "source.spm")


class NoFormError(LoadError):
    """A model has none of the files that were looked for."""


def download(
    identifier: str,
    revision: str = "main",
    token: str | bool | None = None,
    *,
    subfolder: str = "",
    also: Sequence[str] = (),
    forms: Sequence[str] = (),
    cache: Cache | None = None,
) -> dict[str, bytes]:
    """The files of the model's best form of tokenizer, for `read_spec`.

    `identifier` is a name or an address. `also` names further files to bring if they exist.
    `forms` names the files to look for in place of the usual ones.
    In a site's notebook, the site's own copy comes first.
    """
    address = hub_address.parse(identifier, revision or "main", subfolder, hub_settings.endpoint())
    cache = cache or Cache()
    asks_for_more = also or forms or cache.force_download
    is_plain = address == hub_address.Address(address.name, "main") and not asks_for_more
    site = site_presets.SitePresets()
    if is_plain and (bundled := site.files_of(address.name)):
        return bundled
    try:
        return tokenizer_files(_client(address, token, cache), address, also, forms)
    except UnreachableError as error:
        if repos := site.repos():
            fact = f"{error.fact}. This site has its own copy of {', '.join(repos)}"
            raise UnreachableError(fact) from None
        raise


def tokenizer_files(
    client: Client,
    address: hub_address.Address,
    also: Sequence[str] = (),
    forms: Sequence[str] = (),
) -> dict[str, bytes]:
    """The choice of files, for the library and the page alike."""
    if address.file.lower().endswith(".gguf"):
        raise LoadError(f"{address.file} holds a whole model: download it", remedy="downloaded")
    client.start()
    root = f"{address.folder}/" if address.folder else ""
    main, content = _first_form(client, root, forms or _candidates(client, root, address.file))
    folder, base = main.removesuffix(main.rpartition("/")[2]), main.rpartition("/")[2]
    beside = _optional(client, root + folder, (*FORMS.get(main, _SETTINGS), *also), base)
    if file_names.CHAT_TEMPLATE in beside:
        named = _listed(client, root + folder, _NAMED_TEMPLATES)
        beside |= _optional(client, root + folder, named, base)
    return {main: content} | {folder + name: data for name, data in beside.items()}


def _client(address: hub_address.Address, token: str | bool | None, cache: Cache) -> Client:
    library, name = hub_settings.installed_library(), address.name
    ban = "unset HF_HUB_OFFLINE" if hub_settings.is_offline(library) else None
    ban = "leave out local_files_only" if cache.local_files_only else ban
    if ban and library is None:
        raise UnreachableError(
            f"{name} may not be downloaded, and only huggingface_hub has a cache to read it from: "
            f"{ban}, or install tokweb[hub]"
        )
    # Looking up the login can itself send a request, to renew it.
    sent = None if ban else hub_settings.token_to_send(token, library)
    if library is None:
        return Client(name, address.revision, hub_settings.endpoint(), sent)
    offline = ban and (
        f"the cache of huggingface_hub lacks files of {name}, and the Hub cannot be reached: "
        f"{ban} to download them"
    )
    return CachingClient(name, address.revision, sent, library, cache, offline)


def _first_form(client: Client, root: str, candidates: Iterable[str]) -> tuple[str, bytes]:
    unknown: dict[str, NotCachedError] = {}
    tried = []
    for name in candidates:
        tried.append(name)
        try:
            content = client.fetch(root + name)
        except NotCachedError as error:
            # The cache may still hold a later form.
            unknown[name] = error
            continue
        if content is not None:
            if "tokenizer.json" in unknown:
                warnings.warn(
                    f"the Hub cannot be reached, so {client.name} is read from the {name} in the "
                    "cache; if it has a tokenizer.json, that may give other ids",
                    stacklevel=5,
                )
            return name, content
    for failure in unknown.values():
        raise failure
    where = f"{client.name}/{root}" if root else client.name
    raise NoFormError(
        f"no tokenizer was found in {where} on the Hub (none of {', '.join(tried)}): check the "
        "name; for a GGUF file, download it",
        remedy="downloaded",
    )


def _candidates(client: Client, root: str, named_file: str) -> Iterator[str]:
    """The files that may hold the tokenizer. The listing is asked for only if it comes to that."""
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
    """Those of `names` that exist. A download that fails is an error, as it may change the ids."""
    found, missed = {}, []
    for name in names:
        try:
            if (content := client.fetch(folder + name)) is not None:
                found[name] = content
        except NotCachedError:
            # Other programs fill the cache with only the files that they use, so offline most
            # names are unknown. As in transformers, those count as absent.
            is_known_to_exist = client.listed is not None
            if is_known_to_exist and main in _VOCABULARIES and name not in _CHANGE_NO_ID:
                raise
            if is_known_to_exist or name == file_names.TOKENIZER_CONFIG:
                missed.append(name)
    if missed:
        warnings.warn(
            f"{client.name} was loaded from the cache without {', '.join(missed)}: special "
            "tokens, settings or the chat template may be missing until the Hub can be reached",
            stacklevel=5,
        )
    return found
