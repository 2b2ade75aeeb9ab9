"""Which form of tokenizer a file is, and which file of a folder to use."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from itertools import islice

from tokweb.errors import LoadError
from tokweb.formats import chat_templates, configs, file_names, text
from tokweb.formats.node import printable
from tokweb.formats.sources import archives
from tokweb.formats.sources.files import SUBFOLDER, TEMPLATE_FOLDER, File


class NoTokenizerError(LoadError):
    """None of a folder's files is a tokenizer, or a part of one."""


class Form(IntEnum):
    """In order of preference."""

    TOKENIZER_JSON = 0
    GGUF = 1
    SENTENCEPIECE = 2
    TEKKEN = 3
    RANKS = 4
    VOCAB_JSON = 5
    VOCAB_TXT = 6
    MERGES = 7
    ZIP = 8


_USUAL_NAMES = {
    Form.TOKENIZER_JSON: r"tokenizer\.json",
    Form.GGUF: r".*\.gguf",
    Form.SENTENCEPIECE: r"(tokenizer|spiece|spm|sentencepiece(\.bpe)?)\.model",
    Form.TEKKEN: r"tekken.*\.json",
    Form.RANKS: r".*\.tiktoken|tiktoken\.model",
    Form.VOCAB_JSON: r"(vocab|encoder)\.json",
    Form.VOCAB_TXT: r"vocab\.txt",
    Form.MERGES: r"merges\.txt|vocab\.bpe",
    Form.ZIP: r".*\.zip",
}
_CONFIG_NAMES = {
    file_names.TOKENIZER_CONFIG: r".*tokenizer[-_ ]config.*",
    file_names.SPECIAL_TOKENS_MAP: r".*special_tokens_map.*",
    file_names.ADDED_TOKENS: r"added_tokens\.json",
    file_names.MODEL_CONFIG: r"config\.json",
    file_names.GENERATION_CONFIG: r"generation_config\.json",
    file_names.PROCESSOR_CHAT_TEMPLATE: r"chat_template\.json",
}
# Weights, prose and code; and the GGUF files that hold no vocabulary.
_NEVER_A_TOKENIZER = (
    r".*\.(safetensors|pt|pth|ckpt|h5|msgpack|onnx|ot|npy|npz|md|py|png|jpe?g|pdf|jinja)"
    r"|.*mmproj.*\.gguf|.*-(?!00001)\d{5}-of-\d{5}\.gguf"
)
_TOKENIZER_KEY = (
    rb'"(added_tokens|normalizer|pre_tokenizer|post_processor|vocab|merges)"\s*:\s*(\[|\{|null)'
)
_TEKKEN_KEY = rb'"token_(bytes|str)"\s*:\s*"'
_VOCAB_START = rb'\s*\{(\s*"([^"\\]|\\.)*+"\s*:\s*\d+\s*,){2}'
_CONFIG_KEY = rb'"(tokenizer_class|model_max_length|do_lower_case|(bos|eos|unk|pad)_token)"\s*:'
_FILES_TO_OPEN = 200
_FOLDERS_TO_SEARCH = 200


def by_name(file: File) -> Form | None:
    """The form that a file of this name usually is."""
    return next((form for form, name in _USUAL_NAMES.items() if _is_named(file, name)), None)


def by_content(head: bytes) -> Form | None:
    """What the start of a file shows, once it is unpacked."""
    if head.startswith(b"GGUF"):
        return Form.GGUF
    if head.startswith(archives.ZIP_MAGICS):
        return Form.ZIP
    start = text.to_utf8(head, "", partial=True)
    if re.match(rb'\s*\{\s*"', start):
        if re.search(_TEKKEN_KEY, start):
            return Form.TEKKEN
        if re.search(_TOKENIZER_KEY, start):
            return Form.TOKENIZER_JSON
        return Form.VOCAB_JSON if re.match(_VOCAB_START, start) else None
    if start.startswith(b"#version"):
        return Form.MERGES

    from tokweb.formats import sentencepiece, tiktoken

    if sentencepiece.looks_like(head):
        return Form.SENTENCEPIECE
    if tiktoken.looks_like(start):
        return Form.RANKS
    return Form.VOCAB_TXT if re.search(rb"(\A|[\r\n])\[UNK\] *[\r\n]", start + b"\n") else None


def choose(files: Sequence[File], where: str) -> tuple[File, File | None]:
    """The file that holds the tokenizer, and the merges beside it if it is a vocab.json."""
    files = [file for file in files if not is_hidden(file)]
    depth = min(map(_depth, files), default=0)
    for file in files:
        if file.base == "tokenizer.json" and file.name.count("/") == depth == 0:
            return file, None
    forms = forms_of(files)
    merges = {file.folder: file for file, form in forms if form is Form.MERGES}
    ranked = sorted(
        ((_depth(file), form, by_name(file) is None, _in_subfolder(file)), file.name, index)
        for index, (file, form) in enumerate(forms)
        if form is not Form.MERGES and (form is not Form.VOCAB_JSON or file.folder in merges)
    )
    if not ranked:
        raise _nothing_found(files, forms, where)
    file, form = forms[ranked[0][2]]
    beside = {near.base for near in files if near.folder == file.folder}
    if form is Form.SENTENCEPIECE and beside >= {"source.spm", "vocab.json"}:
        raise configs.UnknownPipelineError(
            f"{where} holds a Marian tokenizer, whose ids are those of vocab.json and not of its "
            "SentencePiece models: load it with its tokenizer_config.json, through AutoTokenizer"
        )
    rivals = [name for rank, name, _ in ranked if rank == ranked[0][0]]
    if len(rivals) > 1:
        raise LoadError(f"{where} holds several tokenizers ({_listed(rivals)}): load one of them")
    return file, merges[file.folder] if form is Form.VOCAB_JSON else None


def tokenizer_folder(files: Sequence[File]) -> dict[str, File]:
    """The shallowest folder that holds a tokenizer's files, by their names within it."""
    files = [file for file in files if not is_hidden(file)]
    holders = [file for file in files if has_a_tokenizers_name(file.base)] or files
    if not holders:
        return {}
    first = min(holders, key=lambda file: (_depth(file), _in_subfolder(file)))
    prefix = first.name.removesuffix(first.base)
    found = {
        file.name.removeprefix(prefix): file
        for file in files
        if file.folder in (first.folder, prefix + TEMPLATE_FOLDER)
    }
    for name in [name for name in found if name.endswith(".gz")]:
        found.setdefault(name.removesuffix(".gz"), archives.gunzipped(found.pop(name)))
    return configs_beside(first, files).files | found


def configs_in(files: Mapping[str, File]) -> configs.Configs:
    """The settings among the files that `tokenizer_folder` gave."""
    every = list(files.values())
    folders = {file.folder for name, file in files.items() if "/" not in name}
    return _configs_of(sorted(folders, key=len, reverse=True), every)


def configs_beside(chosen: File, files: Sequence[File]) -> configs.Configs:
    """The settings in the folder of `chosen`; for a `tokenizer/` subfolder, also in its parent."""
    folders = [chosen.folder]
    if _in_subfolder(chosen):
        folders.append(chosen.folder.rpartition("/")[0])
    others = [file for file in files if file is not chosen and not is_hidden(file)]
    found = _configs_of(folders, others)
    # Of just two files, the second is the config whatever it is called.
    if not found.files and len(others) == 1 and by_name(others[0]) is None:
        start = text.to_utf8(_head(others[0]), "", partial=True)
        if re.match(rb"\s*\{", start) and re.search(_CONFIG_KEY, start):
            found.files[file_names.TOKENIZER_CONFIG] = others[0]
    return found


def _configs_of(folders: Iterable[str], files: Sequence[File]) -> configs.Configs:
    """An earlier folder wins."""
    found: dict[str, File] = {}
    templates: dict[str, File] = {}
    for folder in folders:
        for usual, pattern in _CONFIG_NAMES.items():
            named = [file for file in files if file.folder == folder and _is_named(file, pattern)]
            named = [file for file in named if _is_named(file, r".*\.json(\.txt)?")]
            if named:
                found.setdefault(usual, min(named, key=lambda file: len(file.base)))
        templates = templates or _template_files(folder, files)
    return configs.Configs(found, templates)


def _template_files(folder: str, files: Sequence[File]) -> dict[str, File]:
    pattern = r"chat_template\.jinja(\.txt)?"
    plain = [file for file in files if file.folder == folder and _is_named(file, pattern)]
    default = {chat_templates.DEFAULT: plain[0]} if plain else {}
    named_folder = f"{folder}/{TEMPLATE_FOLDER}" if folder else TEMPLATE_FOLDER
    return default | {
        file.base.removesuffix(".gz").rpartition(".")[0]: file
        for file in files
        if file.folder == named_folder and _is_named(file, r".+\.jinja")
    }


def pointing_at_subfolders(path: str, error: NoTokenizerError) -> LoadError:
    """A better error for a folder on disk whose tokenizer, if it has one, lies further down."""
    holders: list[str] = []
    only_folders: list[str] = []
    for folder, subfolders, names in islice(os.walk(path), _FOLDERS_TO_SEARCH):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        if folder == path:
            only_folders = [] if names else list(subfolders)
        elif any(map(has_a_tokenizers_name, names)):
            holders.append(printable(os.path.relpath(folder, path)))
            subfolders.clear()
    if holders:
        return LoadError(
            f"{path} holds no tokenizer itself: load one of the subfolders that do "
            f"({_listed(holders)})"
        )
    if only_folders:
        return LoadError(
            f"{path} holds only subfolders ({printable(_listed(only_folders))}): "
            "load the folder that has the tokenizer's files"
        )
    return error


def has_a_tokenizers_name(name: str) -> bool:
    """Whether a file of this name usually holds a vocabulary."""
    usual = [pattern for form, pattern in _USUAL_NAMES.items() if form is not Form.ZIP]
    pattern = "|".join((*usual, r".*\.(model|spm)|.*vocab\.(json|txt)"))
    return bool(re.fullmatch(pattern, name.lower().removesuffix(".gz")))


def forms_of(files: Sequence[File]) -> list[tuple[File, Form]]:
    """A usual name counts even if the file is damaged: passing it over would hide that."""
    skipped = "|".join((_NEVER_A_TOKENIZER, *_CONFIG_NAMES.values()))
    files = [file for file in files if not _is_named(file, skipped)]
    named = [(file, by_name(file)) for file in files]
    forms = [(file, form) for file, form in named if form is not None]
    unnamed = sorted((file for file, form in named if form is None), key=_depth)
    for file in unnamed[:_FILES_TO_OPEN]:
        form = by_content(_head(file))
        if form is None and _is_named(file, r"tokenizer.*\.json|.*\.(model|spm)"):
            form = Form.TOKENIZER_JSON if ".json" in file.base else Form.SENTENCEPIECE
        # PyTorch's weights are zips too.
        if form is not None and form is not Form.ZIP:
            forms.append((file, form))
    return forms


def _head(file: File) -> bytes:
    """The start of a file that may well have nothing to do with the tokenizer."""
    try:
        return file.head() if file.compressed else archives.gunzipped(file, layers=1).head()
    except LoadError:
        return b""


def _is_named(file: File, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, file.base.lower().removesuffix(".gz")))


def is_hidden(file: File) -> bool:
    """Whether it, or a folder above it, is one that file managers do not show."""
    return bool(re.search(r"(\A|/)(\.[^./]|__MACOSX/)", file.name))


def _in_subfolder(file: File) -> bool:
    return file.folder.rpartition("/")[2] == SUBFOLDER


def _depth(file: File) -> int:
    """`tokenizer/` counts as its parent."""
    return file.name.count("/") - _in_subfolder(file)


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - 6} more" if len(names) > 6 else ""
    return ", ".join(names[:6]) + more


def _nothing_found(files: Sequence[File], forms: list[tuple[File, Form]], where: str) -> LoadError:
    for file, form in forms:
        if form is Form.MERGES:
            return LoadError(f"{file.name} holds only merges: load it together with its vocab.json")
        if by_name(file):
            return configs.UnknownPipelineError(
                f"{file.name} has no merges.txt beside it, and needs one"
            )
    names = [file.name for file in files]
    if not names:
        return NoTokenizerError(f"{where} is empty: it holds no tokenizer")
    settings = any(_is_named(file, _CONFIG_NAMES[file_names.TOKENIZER_CONFIG]) for file in files)
    return NoTokenizerError(
        f"{where} holds no tokenizer, only {_listed(names)}"
        f"{' (a tokenizer_config.json is just settings)' if settings else ''}: add tokenizer.json, "
        "a GGUF, .model or .tiktoken file, tekken.json, vocab.json with merges.txt, or vocab.txt"
    )
