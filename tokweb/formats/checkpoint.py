"""One file or a folder of them to a spec, whatever the form."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tokweb import spec
from tokweb.errors import LoadError, SettingError
from tokweb.formats import detect, text, tokenizer_json
from tokweb.formats.configs import Configs
from tokweb.formats.detect import Form
from tokweb.formats.sources import archives
from tokweb.formats.sources.files import HEAD_SIZE, SIZE_LIMIT, File

_ANY_FORM = "a tokenizer in a known form (tokenizer.json, GGUF, SentencePiece, ranks, vocab.txt)"
_BPE_PAIR = (Form.VOCAB_JSON, Form.MERGES)


@dataclass(frozen=True, slots=True)
class RankOptions:
    """What a rank file leaves unsaid."""

    split: str | Sequence[str] | None = None
    special_tokens: Mapping[str, int] | None = None


def read(
    files: Sequence[File], where: str, options: RankOptions, *, zipped: bool = False
) -> spec.Spec:
    """The tokenizer of a folder. `where` names the folder in errors."""
    chosen, merges = detect.choose(files, where)
    configs = detect.configs_beside(chosen, files)
    if merges is None:
        return read_file(chosen, options, configs, zipped=zipped)

    from tokweb.formats import vocab_files

    _refuse_options(RankOptions(special_tokens=options.special_tokens), chosen.name)
    split = None if options.split is None else _split_stages(options.split)
    return configs.apply(vocab_files.read_bpe(_text(chosen), _text(merges), configs, split))


def read_with_neighbours(file: File, folder: Sequence[File], options: RankOptions) -> spec.Spec:
    """A vocabulary file, with the partner and the configs that its ids depend on."""
    configs = detect.configs_beside(file, folder)
    form = detect.by_name(file)
    wanted = set(_BPE_PAIR) - {form}
    partners = [near for near in folder if not near.folder and detect.by_name(near) in wanted]
    packed_copies = {f"{near.name}.gz" for near in partners}
    partners = [near for near in partners if near.name not in packed_copies]
    if form in _BPE_PAIR and partners:
        return read([file, *partners, *configs.files.values()], file.name, options)
    return read_file(file, options, configs)


def read_file(
    file: File, options: RankOptions, configs: Configs | None = None, *, zipped: bool = False
) -> spec.Spec:
    """The tokenizer in one file. Its content decides; its name only sharpens an error."""
    file = archives.gunzipped(file)
    head = file.head()
    form = detect.by_content(head)
    if form is Form.ZIP:
        if zipped:
            raise LoadError(f"{file.name} is a zip inside a zip: unpack it first")
        with archives.members(file) as members:
            found = read(members, file.name, options, zipped=True)
        return configs.apply(found) if configs and configs.files else found
    configs = configs or Configs({})
    if form is Form.GGUF:
        _refuse_options(options, file.name)
        return configs.apply(_read_gguf(file))
    start = text.to_utf8(head, file.name, partial=True)
    text.refuse_impostor(start, file.name)
    if form is None and not re.match(rb"\s*[\[{]\s*([\"\[\]{}'\d-]|\Z)", start):
        form = detect.by_name(file)
        if file.base.endswith(".model"):
            form = Form.SENTENCEPIECE
        return configs.apply(_read_as(form, file, options, configs))
    return configs.apply(_read_as(form or Form.TOKENIZER_JSON, file, options, configs))


def _read_as(form: Form | None, file: File, options: RankOptions, configs: Configs) -> spec.Spec:
    if form is Form.RANKS:
        from tokweb.formats import tiktoken

        name, data = _text(file)
        return tiktoken.read(data, name, split=options.split, special_tokens=options.special_tokens)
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
    if form is Form.VOCAB_TXT:
        from tokweb.formats import vocab_files

        return vocab_files.read_wordpiece(*_text(file), configs)
    return tokenizer_json.read_unpacked(file)


def _text(file: File) -> tuple[str, bytes]:
    data = text.to_utf8(archives.gunzipped(file).read(), file.name)
    text.refuse_impostor(data, file.name)
    return file.name, data


def _read_gguf(file: File) -> spec.Spec:
    from tokweb.formats import gguf

    if file.compressed:
        return gguf.read(io.BytesIO(file.head(SIZE_LIMIT + 1)), file.name)
    with file.open() as stream:
        return gguf.read(stream, file.name)


def _split_stages(split: str | Sequence[str]) -> tuple[spec.PreTokenizer, ...]:
    from tokweb.unicode.patterns import RULES

    names = [split] if isinstance(split, str) else split
    for name in names:
        if name not in RULES:
            raise LoadError(f"{name!r} is not a split rule: choose from {', '.join(RULES)}")
    return tuple(stage for name in names for stage in RULES[name])


def _refuse_options(options: RankOptions, name: str) -> None:
    for option in ("split", "special_tokens"):
        if getattr(options, option) is not None:
            raise SettingError(f"`{option}` is for rank files, and {name} is not one: leave it out")
