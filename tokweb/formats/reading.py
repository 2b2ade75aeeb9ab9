"""One file or a folder of them to a spec, whatever the form.

The reader of each rarer form is imported on first use, which keeps the start quick in a browser.
"""

import io
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from tokweb import spec
from tokweb.errors import LoadError, SettingError, TokwebWarning
from tokweb.formats import detect, text, tokenizer_json
from tokweb.formats.configs import Configs, UnknownPipelineError
from tokweb.formats.detect import Form
from tokweb.formats.foreign_config import why_foreign
from tokweb.formats.sources import archives
from tokweb.formats.sources.files import HEAD_SIZE, SIZE_LIMIT, File
from tokweb.runtime.collector import collector_paused

_ANY_FORM = "a tokenizer in a known form (such as tokenizer.json, GGUF or SentencePiece)"
_BPE_PAIR = (Form.VOCAB_JSON, Form.MERGES)

ByClass = Callable[[Mapping[str, File]], spec.Spec | None]
"""From a folder's files to the spec that its tokenizer class gives, if that class is known."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What the caller knows and some files leave unsaid."""

    split: str | Sequence[str] | None = None
    special_tokens: Mapping[str, int] | None = None
    by_class: ByClass | None = None
    nearest_scores: bool = False
    """As in `tokenizer_json.read_file`."""


_NO_OPTIONS = ReadOptions()


def read_folder(
    files: Sequence[File], where: str, options: ReadOptions, *, zipped: bool = False
) -> spec.Spec:
    """The tokenizer of a folder. `where` names the folder in errors."""
    try:
        chosen, merges = detect.choose(files, where)
        configs = detect.configs_beside(chosen, files)
        if merges is not None:
            return _read_bpe_pair(chosen, merges, options, configs)
        found = read_file(chosen, options, configs, zipped=zipped)
    except UnknownPipelineError as refusal:
        return _read_by_class(files, options, refusal)
    if found.provenance.files[0] == chosen.name and found.provenance.format == "SentencePiece":
        warnings.warn(
            TokwebWarning(
                f"{chosen.name} is read as sentencepiece reads it. transformers may number its "
                "tokens otherwise and add special tokens",
                remedy="as transformers",
            ),
            stacklevel=4,
        )
    return found


def read_with_neighbours(file: File, folder: Sequence[File], options: ReadOptions) -> spec.Spec:
    """A vocabulary file, with the partner and the configs that its ids depend on."""
    configs = detect.configs_beside(file, folder)
    form = detect.by_name(file)
    wanted = set(_BPE_PAIR) - {form}
    partners = [near for near in folder if not near.folder and detect.by_name(near) in wanted]
    packed_copies = {f"{near.name}.gz" for near in partners}
    partners = [near for near in partners if near.name not in packed_copies]
    settings = [*configs.files.values(), *configs.template_files.values()]
    if form in _BPE_PAIR and partners:
        return read_folder([file, *partners, *settings], file.name, options)
    try:
        return read_file(file, options, configs)
    except UnknownPipelineError as refusal:
        return _read_by_class([file, *settings], options, refusal)


def read_file(
    file: File,
    options: ReadOptions = _NO_OPTIONS,
    configs: Configs | None = None,
    *,
    zipped: bool = False,
) -> spec.Spec:
    """The tokenizer in one file. Its content decides; its name only sharpens an error."""
    file = archives.gunzipped(file)
    head = file.head()
    form = detect.by_content(head)
    if form is Form.ZIP:
        if zipped:
            raise LoadError(f"{file.name} is a zip inside a zip: unpack it first")
        with archives.members(file) as members:
            found = read_folder(members, file.name, options, zipped=True)
        has_settings = configs and (configs.files or configs.template_files)
        return _with_configs(found, configs) if configs and has_settings else found
    configs = configs or Configs({})
    if form is not Form.GGUF:
        text.refuse_impostor(head, file.name)
    if form is None:
        form = _guess_form(file, text.to_utf8(head, file.name, partial=True))
    return _with_configs(_read_as(form, file, options, configs), configs)


def _with_configs(found: spec.Spec, configs: Configs) -> spec.Spec:
    found = configs.apply(found)
    if configs.files and (reason := why_foreign(found)):
        warnings.warn(
            f"the config beside {found.provenance.files[0]} seems to be another tokenizer's: "
            f"{reason}. Use the one that came with this vocabulary",
            stacklevel=2,
        )
    return found


def _guess_form(file: File, start: bytes) -> Form | None:
    """The reader that can best say what is wrong with a file that no form recognises."""
    if re.match(rb"\s*[\[{]\s*([\"\[\]{}'\d-]|\Z)", start):
        return Form.TEKKEN if detect.by_name(file) is Form.TEKKEN else Form.TOKENIZER_JSON
    named = detect.by_name(file)
    return Form.SENTENCEPIECE if named is None and file.base.endswith(".model") else named


def _read_by_class(
    files: Sequence[File], options: ReadOptions, refusal: UnknownPipelineError
) -> spec.Spec:
    if options.by_class is None:
        raise UnknownPipelineError(refusal.fact, remedy="by class")
    if options.split is not None:
        raise refusal
    _refuse_options(options, "this tokenizer")
    found = options.by_class(detect.tokenizer_folder(files))
    if found is None:
        raise refusal
    return found


def _read_bpe_pair(vocab: File, merges: File, options: ReadOptions, configs: Configs) -> spec.Spec:
    from tokweb.formats import split_patterns, vocab_files

    _refuse_options(ReadOptions(special_tokens=options.special_tokens), vocab.name)
    split = None if options.split is None else split_patterns.stages(options.split, vocab.name)
    return _with_configs(vocab_files.read_bpe(vocab, merges, configs, split), configs)


def _read_as(form: Form | None, file: File, options: ReadOptions, configs: Configs) -> spec.Spec:
    if form is Form.RANKS:
        from tokweb.formats import tiktoken

        name, data = file.name, text.read(file)
        split, special = options.split, options.special_tokens
        return tiktoken.read(data, name, split=split, special_tokens=special, configs=configs)
    if form is Form.MERGES:
        raise LoadError(f"{file.name} holds only merges: load it together with its vocab.json")
    if form is None or form is Form.ZIP:
        raise text.unrecognised(file.head(HEAD_SIZE), file.name, _ANY_FORM)
    _refuse_options(options, file.name)
    if form is Form.GGUF:
        return _read_gguf(file)
    if form is Form.SENTENCEPIECE:
        from tokweb.formats import sentencepiece

        return sentencepiece.read(file.read(), file.name)
    if form is Form.TEKKEN:
        from tokweb.formats import tekken

        with collector_paused():
            return tekken.read(text.read(file), file.name)
    if form is Form.VOCAB_TXT:
        from tokweb.formats import vocab_files

        return vocab_files.read_wordpiece(file, configs)
    return tokenizer_json.read_file(file, nearest_scores=options.nearest_scores)


def _read_gguf(file: File) -> spec.Spec:
    from tokweb.formats import gguf

    if file.compressed:
        return gguf.read(io.BytesIO(file.head(SIZE_LIMIT + 1)), file.name)
    with file.open() as stream:
        return gguf.read(stream, file.name)


def _refuse_options(options: ReadOptions, name: str) -> None:
    described = {"split": "a split rule is", "special_tokens": "a list of special tokens is"}
    for option, what in described.items():
        if getattr(options, option) is not None:
            raise SettingError(
                f"{what} for rank files, and {name} is not one",
                remedy="leave out",
                details={"option": option},
            )
