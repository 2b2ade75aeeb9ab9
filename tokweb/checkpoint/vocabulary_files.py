"""Which of a folder's files a class takes its vocabulary from."""

import warnings
from collections.abc import Mapping

from tokweb import spec
from tokweb.checkpoint.classes import TokenizerClass
from tokweb.checkpoint.config import Config
from tokweb.checkpoint.names import GENERIC
from tokweb.checkpoint.python_stages import TARGET_VOCAB
from tokweb.checkpoint.vocabulary import SENTENCEPIECE, StoredVocabulary
from tokweb.errors import LoadError
from tokweb.formats import detect, json_text, reading, text, vocab_files
from tokweb.formats.configs import Configs
from tokweb.formats.detect import Form
from tokweb.formats.node import Node
from tokweb.formats.sources.files import File
from tokweb.formats.split_patterns import LLAMA3
from tokweb.formats.tokenizer_json.models import read_vocab

_BPE_FILES = "vocab.json and merges.txt"
_ANY_CLASS_READS = ("tokenizer.model", "tiktoken.model")
_OLDER_NAMES = {"vocab.json": "encoder.json", "merges.txt": "vocab.bpe"}


class MissingVocabularyError(LoadError):
    """The files that a class reads are not among those given."""

    names: tuple[str, ...] = ()
    """Their usual names."""


def read_tokenizer_json(
    files: Mapping[str, File], configs: Configs, row: TokenizerClass | None
) -> StoredVocabulary | None:
    """The folder's tokenizer.json, whatever it has been renamed to, or None if it has none.

    `row` is the class that the configs alone point to.
    """
    if versions := configs.settings.optional("fast_tokenizer_files"):
        raise versions.error("is not supported: rename the right one to tokenizer.json")
    file = files.get("tokenizer.json")
    if file is None:
        try:
            file, merges = detect.choose(list(files.values()), "")
        except LoadError:
            # The class may still know these files. If it does not, it says which ones it needs.
            return None
        if merges or detect.by_content(file.head()) is not Form.TOKENIZER_JSON:
            return None
    options = reading.ReadOptions(nearest_scores=bool(row and row.is_unigram))
    found = StoredVocabulary(reading.read_file(file, options))
    return found if found.is_tokenizer_json else None


def find(files: Mapping[str, File], row: TokenizerClass) -> dict[str, File]:
    """The files of a class by their usual names, the vocabulary first; none if one is missing."""
    wanted = row.files
    if row.reads_one_model:
        wanted = next(((name,) for name in _ANY_CLASS_READS if name in files), wanted)
    found = {usual: file for usual in wanted if (file := _named(files, usual))}
    return found if len(found) == len(wanted) else {}


def read(
    files: Mapping[str, File], name: str, row: TokenizerClass, config: Config
) -> StoredVocabulary:
    """The vocabulary in the files of a class, for a folder with no tokenizer.json."""
    if not row.files:
        built_in = spec.Provenance("built-in vocabulary")
        return StoredVocabulary(spec.Spec(spec.WordLevel({}), provenance=built_in))
    if not (found := find(files, row)):
        raise _missing(files, name, row)
    first = next(iter(found.values()))
    if row.reads_one_model:
        if detect.by_content(first.head()) is Form.RANKS:
            return _ranks(first, name, row)
        as_saved = {} if row.is_fast else {row.files[0]: first.read()}
        return StoredVocabulary(reading.read_file(first), as_saved)

    model: spec.Model
    if "merges.txt" in found:
        model, form = vocab_files.read_bpe_model(first, found["merges.txt"]), _BPE_FILES
    elif "vocab.txt" in found:
        lines = vocab_files.read_vocab_lines(first)
        model, form = spec.WordLevel({token: id for id, token in enumerate(lines)}), "vocab.txt"
    else:
        model, form = spec.WordLevel(_ids_of_language(first, config)), "vocab.json"
    if TARGET_VOCAB in files:
        found[TARGET_VOCAB] = files[TARGET_VOCAB]
    provenance = spec.Provenance(form, tuple(file.name for file in found.values()))
    kept = {} if row.is_fast else {usual: file.read() for usual, file in found.items()}
    return StoredVocabulary(spec.Spec(model, provenance=provenance), kept)


def _ranks(file: File, name: str, row: TokenizerClass) -> StoredVocabulary:
    from tokweb.formats import tiktoken

    if not row.keeps_tokenizer_json:
        raise LoadError(f"{file.name} holds ranks, and no pipeline for {name}", remedy="as file")
    ranks, published = tiktoken.read_ranks(file.read(), file.name)
    if published and published.pattern != LLAMA3:
        warnings.warn(
            f"transformers splits text for {file.name} by Llama 3's rule, so these ids differ from "
            f"those that {published.name} was trained on: tokweb.load gives those",
            stacklevel=2,
        )
    provenance = spec.Provenance("tiktoken", (file.name,))
    return StoredVocabulary(spec.Spec(tiktoken.model(ranks, {}, file.name), provenance=provenance))


def is_read_by_transformers(vocabulary: StoredVocabulary) -> bool:
    if vocabulary.is_ranks:
        return vocabulary.name.rpartition("/")[2] in _ANY_CLASS_READS
    form = vocabulary.stored.provenance.format
    return vocabulary.is_tokenizer_json or form in (SENTENCEPIECE, _BPE_FILES, "vocab.txt")


def suits(vocabulary: StoredVocabulary, row: TokenizerClass) -> bool:
    """Whether a vocabulary that `load` read is the one that this class would read."""
    if not row.is_fast:
        return False
    if vocabulary.is_sentencepiece:
        return row.reads_one_model
    if vocabulary.is_ranks:
        return row.reads_one_model and row.keeps_tokenizer_json
    form = vocabulary.stored.provenance.format
    return vocabulary.is_tokenizer_json or form == " and ".join(row.files)


def evident_class(files: Mapping[str, File]) -> str | None:
    """The class of files that came without a config, where they can be of only one."""
    if "source.spm" in files:
        return "MarianTokenizer"
    if (vocab := _named(files, "vocab.json")) and _named(files, "merges.txt"):
        tokens = vocab_files.read_vocab_json(vocab)
        if {"<|startoftext|>", "<|endoftext|>", "Ġ</w>"} <= tokens.keys():
            return "CLIPTokenizer"
    return None


def _named(files: Mapping[str, File], usual: str) -> File | None:
    """The file of that name, or the only one with a prefix, such as `gpt2-vocab.json`."""
    if file := files.get(usual) or files.get(_OLDER_NAMES.get(usual, usual)):
        return file
    names = [name for name in files if name.lower().endswith(usual) and name != TARGET_VOCAB]
    if len(names) > 1:
        raise LoadError(f"{' and '.join(names)} could each be the {usual}: keep only one")
    return files[names[0]] if names else None


def _missing(files: Mapping[str, File], name: str, row: TokenizerClass) -> LoadError:
    held = ", ".join(file.name for file in list(files.values())[:8]) or "nothing"
    if name == GENERIC:
        return LoadError(
            f"there is no tokenizer.json or tokenizer.model, and no config names a class that "
            f"reads other files (found: {held})",
            remedy="class",
        )
    needed = " with ".join(row.files) + " or tokenizer.json" * row.is_fast
    error = MissingVocabularyError(
        f"{name} needs {needed} (found: {held}): add that", remedy="without class"
    )
    error.names = (*row.files, TARGET_VOCAB)
    return error


def _ids_of_language(file: File, config: Config) -> dict[str, int]:
    """A vocab.json, or the part that `target_lang` names in one that has many languages."""
    root = Node(json_text.parse(text.read(file), file.name), file.name)
    if not isinstance(next(iter(root.members().values()), None), dict):
        return read_vocab(root)
    if (language := config.node("target_lang")) is None:
        raise root.error("it has a vocabulary for each language: choose one with target_lang")
    language.choice(root.members(), "language")
    return read_vocab(root.entry(language.text()))
