"""vocab.json with merges.txt (GPT-2's form), and vocab.txt (BERT's).

These files hold no pipeline. It is the one their form is known for, with the options of a config.
"""

import re
import warnings
from collections.abc import Mapping
from typing import Any

from tokweb import spec
from tokweb.errors import LoadError
from tokweb.formats import json_text, merges, text
from tokweb.formats.configs import Configs, UnknownPipelineError
from tokweb.formats.file_names import MODEL_CONFIG
from tokweb.formats.node import Node, quote
from tokweb.formats.sources.files import File
from tokweb.formats.split_evidence import require_gpt2_rule
from tokweb.formats.tokenizer_json.models import read_vocab
from tokweb.unicode.classes import WHITESPACE

_BERT_ROLES = {role: f"[{role.upper()}]" for role in ("unk", "pad", "cls", "sep", "mask")}
_GPT2_ROLES = dict.fromkeys(("bos", "eos", "unk"), "<|endoftext|>")
_ROBERTA_ROLES = {
    "bos": "<s>",
    "cls": "<s>",
    "eos": "</s>",
    "sep": "</s>",
    "unk": "<unk>",
    "pad": "<pad>",
    "mask": "<mask>",
}
_MPNET_ROLES = {**_ROBERTA_ROLES, "unk": "[UNK]"}

# The classes of transformers whose pipeline is the usual one for these files.
_GPT2_CLASSES = {"gpt2", "gptj", "gptneo"}
_ROBERTA_CLASSES = {"roberta", "bart", "longformer", "led"}
_BERT_CLASSES = {"bert", "distilbert", "electra", "mobilebert", "squeezebert", "convbert"}
_JAPANESE_SETTINGS = {"word_tokenizer_type": "basic", "subword_tokenizer_type": "wordpiece"}
_OTHER_VOCABULARIES = {
    r"\S[ \t]+-?\d": "its lines have a count or a score after the token",
    r"\A▁.": "its words start with ▁, as in SentencePiece",
    r"\AĠ.": "its words start with Ġ, as in byte-level BPE",
    r"(@@|</w>)\Z": "its tokens end with @@ or </w>, as in BPE",
}
_TOO_FEW_TO_TELL = 20
_ROUNDING = 256
# BERT puts spaces around Chinese characters, so those need no "##" form.
_LETTER = r"[^\W\d_\u3400-\U0010ffff]"
_MANY_LETTERS = 100
_OUTSIDE_BYTE_ALPHABET = "[^!-~¡-¬®-Ń]"


def read_vocab_json(file: File) -> dict[str, int]:
    """The id of each token in a vocab.json."""
    return read_vocab(Node(json_text.parse(text.read(file), file.name), file.name))


def read_vocab_lines(file: File, expected: object = None) -> list[str]:
    """The tokens of a vocab.txt, in the order of their ids. `expected` is the model's size."""
    tokens = [line.rstrip(WHITESPACE) for line in text.lines(text.read(file), file.name)]
    if not (sign := _sign_of_a_cut(tokens)):
        return tokens
    if not isinstance(expected, int):
        message = f"{file.name} seems to be cut off after {len(tokens):,} tokens: {sign}"
        warnings.warn(f"{message}. If so, it gives wrong ids: download it again", stacklevel=2)
    elif len(tokens) + _ROUNDING < expected:
        raise LoadError(
            f"{file.name} is cut off: it has {len(tokens):,} of the {expected:,} tokens that "
            f"{MODEL_CONFIG} expects, and {sign}. Download it again"
        )
    return tokens


def _sign_of_a_cut(tokens: list[str]) -> str | None:
    """A cut-off vocab.txt is well formed, but BERT's end with the `##` forms of rare letters."""
    letters = {token for token in tokens if re.fullmatch(_LETTER, token)}
    continued = letters.intersection(token[2:] for token in tokens if token.startswith("##"))
    # Those that start with BERT's fillers have both forms of every letter. Others have most, or,
    # if they are no WordPiece vocabulary, none.
    share = 3 / 4 if "[unused1]" in tokens[:10] else 1 / 3 if continued else 0
    if len(letters) < _MANY_LETTERS or len(continued) >= share * len(letters):
        return None
    return f'{len(letters - continued):,} of its {len(letters):,} letters have no "##" form'


def read_bpe_model(vocab_file: File, merges_file: File, **bpe_options: Any) -> spec.Bpe:
    """A vocab.json and its merges.txt as a model, with any further fields of `spec.Bpe`."""
    vocab = read_vocab_json(vocab_file)
    return spec.Bpe(
        vocab, _linked(vocab, read_merge_lines(merges_file), merges_file), **bpe_options
    )


def read_merge_lines(file: File) -> list[str]:
    """The lines of a merges.txt, without its header."""
    # A space parts the two tokens, so none at the end of a line can belong to one.
    rows = (row.rstrip(" ") for row in text.lines(text.read(file), file.name))
    return [row for row in rows if row and not row.startswith("#version")]


def _linked(vocab: dict[str, int], lines: list[str], file: File) -> spec.Merges:
    where = f"{file.name}: merges"
    return merges.link(vocab, *merges.split_lines(lines, where=where), where=where)


def read_bpe(
    vocab_file: File,
    merges_file: File,
    configs: Configs,
    split: tuple[spec.PreTokenizer, ...] | None,
) -> spec.Spec:
    """Byte-level BPE. `split` replaces GPT-2's rule."""
    vocab_name, merges_name = vocab_file.name, merges_file.name
    known = _GPT2_CLASSES | _ROBERTA_CLASSES if split is None else None
    family = _family(configs, known, ", or name a split rule")
    roberta = family in _ROBERTA_CLASSES
    vocab, lines = read_vocab_json(vocab_file), read_merge_lines(merges_file)
    _require_byte_level(lines, merges_name)
    model = spec.Bpe(vocab, _linked(vocab, lines, merges_file))
    roles = _roles(_ROBERTA_ROLES if roberta else _GPT2_ROLES, vocab, configs)
    added, written_ids = _added_tokens(roles, vocab, configs, roberta=roberta)
    _require_every_merge(model, added, merges_name)
    if split is None and not family:
        require_gpt2_rule(vocab_name, [line.replace(" ", "") for line in lines])
    prefix_space = configs.settings.nullable("add_prefix_space", False).flag()
    pre_tokenizers: tuple[spec.PreTokenizer, ...] = (spec.ByteLevel(prefix_space),)
    if split is not None:
        prefix = (spec.PrefixSpace(),) if prefix_space else ()
        pre_tokenizers = (*prefix, *split, spec.ByteLevel(use_regex=False))
    processor: spec.PostProcessor = spec.ByteLevelProcessing(trim_offsets=False)
    ids = {**written_ids, **vocab}
    if roberta:
        cls, sep = (_marker(role, roles, ids, vocab_name) for role in ("cls", "sep"))
        processor = spec.RobertaProcessing(cls, sep, add_prefix_space=prefix_space)
    elif configs.settings.nullable("add_bos_token", False).flag():
        processor = _bos_template(*_marker("bos", roles, ids, vocab_name))
    return spec.Spec(
        model,
        added,
        pre_tokenizers=pre_tokenizers,
        post_processors=(processor,),
        decoders=(spec.ByteLevelDecoder(),),
        roles=roles,
        provenance=spec.Provenance(
            "vocab.json and merges.txt", (vocab_name, merges_name), written_ids
        ),
    )


def read_wordpiece(file: File, configs: Configs) -> spec.Spec:
    """BERT's pipeline; a token's id is its line number."""
    expected = configs.model.members().get("vocab_size")
    name, tokens = file.name, read_vocab_lines(file, expected)
    vocab = {token: token_id for token_id, token in enumerate(tokens)}
    family = _family(configs, {*_BERT_CLASSES, "mpnet"})
    mpnet = family == "mpnet"
    roles = _roles(_MPNET_ROLES if mpnet else _BERT_ROLES, vocab, configs)
    _require_wordpiece(name, tokens, configs)
    unk_token, _ = _marker("unk", roles, vocab, name)
    if not family:
        _warn_if_unlike_bert(name, tokens, unk_token)
    added, written_ids = _added_tokens(roles, vocab, configs, roberta=mpnet)
    _warn_if_short(name, len(tokens) + len(added), expected)
    settings = configs.settings
    if not settings.nullable("do_basic_tokenize", True).flag():
        raise settings.field("do_basic_tokenize").error("false is not supported")
    if never_split := settings.nullable("never_split", []).elements():
        raise settings.field("never_split").error(f"{len(never_split)} words are not supported")
    strip_accents = settings.optional("strip_accents")
    normalizer = spec.BertNormalizer(
        handle_chinese_chars=settings.nullable("tokenize_chinese_chars", True).flag(),
        strip_accents=strip_accents.flag() if strip_accents else None,
        lowercase=settings.nullable("do_lower_case", not _is_cased(tokens)).flag(),
    )
    processors: tuple[spec.PostProcessor, ...] | None = None
    if "cls" in roles or "sep" in roles:
        ids = {**written_ids, **vocab}
        cls, sep = (_marker(role, roles, ids, name) for role in ("cls", "sep"))
        processors = (
            spec.RobertaProcessing(cls, sep, add_prefix_space=False)
            if mpnet
            else spec.BertProcessing(cls, sep),
        )
    return spec.Spec(
        spec.WordPiece(vocab, unk_token),
        added,
        (normalizer,),
        (spec.BertPreTokenizer(),),
        processors,
        (spec.WordPieceDecoder(),),
        roles=roles,
        provenance=spec.Provenance("vocab.txt", (name,), written_ids),
    )


def _family(configs: Configs, known: set[str] | None, other_way: str = "") -> str:
    """The kind of tokenizer that the configs name, such as `roberta`; empty if they name none."""
    node = configs.settings.optional("tokenizer_class")
    if node is None:
        node = configs.model.optional("tokenizer_class") or configs.model.optional("model_type")
    if node is None:
        return ""
    family = re.sub(r"tokenizer(fast)?$|[-_]", "", node.text().lower())
    if known is not None and family not in known:
        raise UnknownPipelineError(
            f"{node.where}: vocabulary files do not say how {quote(node.text())} splits text; "
            f"load the model's tokenizer.json{other_way}"
        )
    return family


def _roles(usual: dict[str, str], vocab: Mapping[str, int], configs: Configs) -> dict[str, str]:
    present = {role: token for role, token in usual.items() if token in vocab}
    return present | {role: token.content for role, token in configs.role_tokens.items()}


def _marker(role: str, roles: dict[str, str], ids: Mapping[str, int], name: str) -> tuple[str, int]:
    token = roles.get(role)
    if token is None or token not in ids:
        wanted = (
            f"the {role} token {quote(token)}"
            if token
            else f"a{'n' * (role[0] in 'eu')} {role} token"
        )
        usual = f", such as {_BERT_ROLES[role]}" if not token and role in _BERT_ROLES else ""
        raise LoadError(f"{name} lacks {wanted}{usual}: it is cut off, or of another kind")
    return token, ids[token]


def _added_tokens(
    roles: dict[str, str], vocab: Mapping[str, int], configs: Configs, *, roberta: bool
) -> tuple[tuple[spec.Added, ...], dict[str, int]]:
    """The special tokens in the vocabulary and the tokens that configs add, with their ids."""
    # MPNet matches RoBERTa's "<unk>" whole, although its unknown token is "[UNK]".
    specials = [spec.Added("<unk>", normalized=True, special=True)] if roberta else []
    specials += [
        configs.role_tokens.get(role)
        or spec.Added(content, special=True, lstrip=roberta and role == "mask")
        for role, content in roles.items()
    ]
    specials += configs.additional_special_tokens()
    by_id = {vocab[token.content]: token for token in specials if token.content in vocab}
    by_id |= configs.added_tokens(specials)
    next_id = len(vocab)
    for written, token in sorted(by_id.items()):
        if written != vocab.get(token.content, next_id):
            raise LoadError(
                f"the configs give the added token {quote(token.content)} the id {written}, but "
                f"with this vocabulary it would get {vocab.get(token.content, next_id)}; "
                "load the model's tokenizer.json"
            )
        next_id += token.content not in vocab
    return (
        tuple(token for _, token in sorted(by_id.items())),
        {token.content: written for written, token in by_id.items()},
    )


def _bos_template(token: str, token_id: int) -> spec.Template:
    first, second = (spec.TokenSlot(token, (token_id,), (token,), kind) for kind in (0, 1))
    single = (first, spec.TextSlot(0))
    return spec.Template(single, (*single, second, spec.TextSlot(1, 1)))


def _require_wordpiece(name: str, tokens: list[str], configs: Configs) -> None:
    """Other tokenizers keep a vocab.txt too, some of them under BERT's model type."""
    instead = "load the model's tokenizer.json"
    for key, usual in _JAPANESE_SETTINGS.items():
        if (node := configs.settings.optional(key)) and node.value != usual:
            raise UnknownPipelineError(
                f"{node.where}: BERT's is {quote(usual)}, and no other is supported; {instead}"
            )
    if node := configs.settings.optional("auto_map"):
        raise UnknownPipelineError(
            f"{node.where}: the model's own code splits its text, and tokweb runs none; {instead}"
        )
    if any(map(_continues_a_word, tokens)):
        return
    for pattern, sign in _OTHER_VOCABULARIES.items():
        if sum(map(bool, map(re.compile(pattern).search, tokens))) > len(tokens) / 10:
            raise UnknownPipelineError(
                f"{name} is not a WordPiece vocabulary: {sign}; {instead}", remedy="builders"
            )


def _warn_if_unlike_bert(name: str, tokens: list[str], unk_token: str) -> None:
    if len(tokens) > _TOO_FEW_TO_TELL and not any(map(_continues_a_word, tokens)):
        sign = 'no token of it starts with "##"'
    elif unk_token != _BERT_ROLES["unk"]:
        sign = f"its unknown token is {quote(unk_token)}"
    else:
        return
    warnings.warn(
        f"{name} is read as BERT's vocabulary, but no config says that it is one, and {sign}: "
        "the model may split text otherwise, so load it with its configs",
        stacklevel=2,
    )


def _continues_a_word(token: str) -> bool:
    return token.startswith("##") and bool(token.strip("#"))


def _warn_if_short(name: str, size: int, expected: object) -> None:
    """Models do round their size up, so this alone is no proof."""
    if isinstance(expected, int) and size + _ROUNDING < expected:
        message = f"{name} may be cut off: {MODEL_CONFIG} expects {expected} tokens"
        warnings.warn(message, stacklevel=2)


def _is_cased(tokens: list[str]) -> bool:
    """Lowercased text never produces a capital, so a vocabulary with them was built without it."""
    return any(token.isascii() and token.isalpha() and not token.islower() for token in tokens)


def _require_byte_level(lines: list[str], name: str) -> None:
    instead = "so it is not byte-level BPE; load the model's tokenizer.json, or use builders.bpe"
    if any(line.endswith("</w>") for line in lines):
        raise UnknownPipelineError(f'{name} ends words with "</w>", {instead}')
    if found := re.search(_OUTSIDE_BYTE_ALPHABET, "".join(lines).replace(" ", "")):
        raise UnknownPipelineError(f"{name} has {quote(found[0])}, which spells no byte, {instead}")


def _require_every_merge(model: spec.Bpe, added: tuple[spec.Added, ...], name: str) -> None:
    """A merges.txt that stops at the end of a line is well formed, and would give wrong ids."""
    made = set(model.merges.results)
    # Words that start with a space come from merges; markers and placeholders do not.
    words = {token_id for token, token_id in model.vocab.items() if re.match("Ġ[a-z]", token)}
    unmade = words - made - {model.vocab.get(token.content) for token in added}
    if len(unmade) > 10:
        raise LoadError(
            f"{name} is cut off, or belongs to another vocabulary: "
            f"none of its merges makes {len(unmade)} of the words in the vocabulary"
        )
