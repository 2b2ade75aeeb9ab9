"""From GGUF metadata to a spec."""

import re
import warnings
from array import array
from collections import Counter
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from typing import BinaryIO

from tokweb import spec
from tokweb.errors import LoadError
from tokweb.formats import merge_order, merges
from tokweb.formats.gguf import conventions, corners, pre_rules
from tokweb.formats.gguf.settings import ROLE_KEYS, Settings
from tokweb.formats.node import quote
from tokweb.formats.piece_types import PieceType
from tokweb.formats.tiktoken import UTF8_BYTES
from tokweb.pipeline.byte_alphabet import ALPHABET
from tokweb.pipeline.models.unigram import UNKNOWN_PENALTY
from tokweb.pipeline.sentencepiece import BYTE_PIECES, MARKER
from tokweb.unicode.charsmap import Charsmap

_MATCHED_WHOLE = (PieceType.UNKNOWN, PieceType.CONTROL, PieceType.USER_DEFINED)
_ESCAPE_SPACES = spec.Replace(spec.Pattern(" ", "literal"), MARKER)


@dataclass(frozen=True, slots=True)
class _File:
    settings: Settings
    tokens: list[str]
    unusual: dict[int, int]
    """The type of each token that is not a normal one."""
    default_ids: dict[str, int]

    def vocab(self) -> dict[str, int]:
        vocab = dict(zip(self.tokens, range(len(self.tokens)), strict=True))
        if len(vocab) < len(self.tokens):
            ((token, times),) = Counter(self.tokens).most_common(1)
            raise LoadError(f"{self.settings.where('tokens')} has {quote(token)} {times} times")
        return vocab

    def stated_id(self, role: str) -> int | None:
        return self.settings.token_id(ROLE_KEYS[role], len(self.tokens))

    def needed_id(self, role: str) -> int:
        """The id that llama.cpp would use for a role that encoding cannot do without."""
        found = self.stated_id(role)
        if found is None:
            found = self.default_ids.get(role)
        if found is None or found >= len(self.tokens):
            raise LoadError(
                f"{self.settings.where(ROLE_KEYS[role])} is missing or outside the vocabulary, "
                "and this tokenizer needs it"
            )
        return found

    def slot(self, role: str, wanted: bool = True) -> tuple[spec.TokenSlot, ...]:
        if not wanted:
            return ()
        index = self.needed_id(role)
        return (spec.TokenSlot(self.tokens[index], (index,), (self.tokens[index],)),)

    def roles(self) -> dict[str, str]:
        # A default id only names a role where the token there is a special one.
        ids = {
            role: index
            for role, index in self.default_ids.items()
            if self.unusual.get(index) in (PieceType.UNKNOWN, PieceType.CONTROL)
        }
        ids |= {role: index for role in ROLE_KEYS if (index := self.stated_id(role)) is not None}
        return {role: self.tokens[index] for role, index in ids.items()}

    def added(self) -> list[spec.Added]:
        return [
            spec.Added(self.tokens[index], special=kind != PieceType.USER_DEFINED)
            for index, kind in self.unusual.items()
            if kind in _MATCHED_WHOLE
        ]


def read(stream: BinaryIO, name: str) -> spec.Spec:
    settings = Settings.read(stream, name)
    kind = settings.text("model", "none")
    if kind in ("none", "no_vocab"):
        raise LoadError(
            f"{name} is a GGUF file with no tokenizer in it: open the main model, "
            "and of a split model the first part"
        )
    if kind not in _KINDS:
        raise LoadError(
            f"{settings.where('model')} is {quote(kind)}, which is not supported: "
            f"tokweb reads {', '.join(_KINDS)}. Load the model's tokenizer.json, if it has one"
        )
    _refuse_unknown_settings(settings)
    build, default_ids = _KINDS[kind]
    tokens = [token or f"[EMPTY_{index}]" for index, token in enumerate(settings.texts("tokens"))]
    if not tokens:
        raise LoadError(f"{settings.where('tokens')} is empty")
    named = conventions.NAMED_TOKENS.intersection(tokens)
    file = _File(settings, tokens, _unusual_types(settings, tokens, named), default_ids)
    if kind == "bert":
        file = _with_wordpiece_spelling(file)
    if kind == "rwkv":
        file = _with_bytes_unescaped(file)
    built = build(file)
    whole = replace(
        built,
        added_tokens=conventions.with_stripping([*file.added(), *built.added_tokens], settings),
        roles=built.roles or file.roles(),
        chat_templates=settings.chat_templates(),
    )
    rare = corners.of_file(whole, settings, named)
    if built.added_tokens:  # The only ones that a kind adds itself are runs of line breaks.
        rare.update([corners.LONG_LINE_BREAKS])
    return replace(whole, provenance=spec.Provenance(format="GGUF", files=(name,), corners=rare))


def _refuse_unknown_settings(settings: Settings) -> None:
    if settings.flag("normalizer.nfkc", False):
        raise LoadError(f"{settings.where('normalizer.nfkc')} is set, which is not supported")
    scheme = settings.text("metaspace.prepend_scheme", "never")
    if scheme not in ("never", "first", "always"):
        raise LoadError(
            f"{settings.where('metaspace.prepend_scheme')} is {quote(scheme)}, "
            "which is not supported"
        )


def _unusual_types(settings: Settings, tokens: Sequence[str], named: Set[str]) -> dict[int, int]:
    normal = int(PieceType.NORMAL)
    types = list(settings.types(len(tokens), normal))
    for token, kind in conventions.forced_types(named, settings).items():
        types[tokens.index(token)] = kind
    return {index: kind for index, kind in enumerate(types) if kind != normal}


def _template(
    before: tuple[spec.TokenSlot, ...],
    after: tuple[spec.TokenSlot, ...],
    between: tuple[spec.TokenSlot, ...] | None = None,
) -> tuple[spec.Template, ...] | None:
    if not before and not after:
        return None
    single: tuple[spec.TextSlot | spec.TokenSlot, ...] = (*before, spec.TextSlot(0), *after)
    second: tuple[spec.TextSlot | spec.TokenSlot, ...]
    second = (*(before if between is None else between), spec.TextSlot(1), *after)
    return (spec.Template(single, (*single, *(replace(slot, type_id=1) for slot in second))),)


def _ends(file: _File, *, bos: bool, eos: bool) -> tuple[tuple[spec.TokenSlot, ...], ...]:
    return (
        file.slot("bos", file.settings.flag("add_bos_token", bos)),
        file.slot("eos", file.settings.flag("add_eos_token", eos)),
    )


def _rule_name(settings: Settings) -> str:
    if settings.text("model", "") == "gemma4":
        return "gemma4"
    pre = settings.text("pre", "")
    if not pre:
        warnings.warn(
            f"{settings.where('pre')} is missing, so text is split by llama.cpp's default rule, "
            "which is seldom the model's own: for its ids, load its tokenizer.json or convert the "
            "model again",
            stacklevel=2,
        )
        return "default"
    if pre not in pre_rules.RULES:
        raise LoadError(
            f"{settings.where('pre')} is {quote(pre)}, a split rule that tokweb does not know: "
            "load the model's tokenizer.json instead"
        )
    return pre


def _merges(settings: Settings, vocab: dict[str, int], rule: pre_rules.Rule) -> spec.Merges:
    where = settings.where("merges")
    if "merges" not in settings and not rule.needs_merges:
        warnings.warn(
            f"{where} is missing, so every byte of a text is one token, as in llama.cpp: for the "
            "model's own ids, load its tokenizer files or convert it again",
            stacklevel=2,
        )
        return spec.Merges()
    lines = settings.texts("merges")
    linked = merges.link(vocab, *merges.split_lines(lines, where=where), where=where)
    if len(set(lines)) < len(lines):
        # Here a repeated merge keeps its first rank; in a spec it would keep its last.
        lines = list(dict.fromkeys(lines))
        linked = merges.link(vocab, *merges.split_lines(lines, where=where), where=where)
    return linked


def _merged_bpe(file: _File) -> spec.Spec:
    settings, vocab = file.settings, file.vocab()
    pre = _rule_name(settings)
    rule = pre_rules.RULES[pre]
    separated = settings.flag("add_sep_token", False) and file.stated_id("sep") is not None
    before, after = _ends(file, bos=rule.adds_bos, eos=False)
    if rule is pre_rules.RULES["gemma4"]:
        # The first Gemma 4 files wrongly turn bos off, and llama.cpp overrules them.
        before = file.slot("bos")
    model = spec.Bpe(
        vocab,
        _merges(settings, vocab, rule),
        unk_token=file.tokens[file.needed_id("unk")] if pre == "soprano" else None,
        byte_fallback=rule.spelling != "bytes" and pre != "soprano",
        ignore_merges=rule.ignore_merges,
    )
    built = spec.Spec(
        model,
        normalizers=rule.normalizers,
        pre_tokenizers=rule.stages,
        post_processors=_template(before, after, file.slot("sep") if separated else None),
        decoders=(spec.ByteLevelDecoder(added_tokens_as_written=True),),
    )
    scheme = settings.text("metaspace.prepend_scheme", "always" if pre == "mmbert" else "never")
    if scheme != "never" and (scheme, rule.spelling) != ("always", "markers"):
        raise LoadError(
            f"{settings.where('metaspace.prepend_scheme')} is {quote(scheme)}, "
            f"which is not supported with the rule {pre}"
        )
    if rule.spelling == "markers":
        marks = scheme == "always"
        looks_up = rule is pre_rules.RULES["gemma4"] and not _merges_reach_line_breaks(model)
        return _with_markers(
            built, file, marks_every_line=marks, whole_line_breaks=marks or looks_up
        )
    if rule.spelling == "text":
        return replace(built, decoders=(spec.ByteFallback(), spec.Fuse()))
    return replace(built, pre_tokenizers=rule.stages + pre_rules.cut_at_missing_bytes(vocab))


def _merges_reach_line_breaks(model: spec.Bpe) -> bool:
    """llama.cpp looks a run of line breaks up whole. If merging gives it too, that is no matter."""
    runs = {id: token for token, id in model.vocab.items() if not token.strip("\n")}
    merged = zip(model.merges.lefts, model.merges.rights, model.merges.results, strict=True)
    rank_of = merge_order.by_rank((runs[a], runs[b]) for a, b, result in merged if result in runs)
    return all(run == "\n" or merge_order.last_pair(run, rank_of) for run in runs.values())


def _with_markers(
    built: spec.Spec, file: _File, *, marks_every_line: bool, whole_line_breaks: bool
) -> spec.Spec:
    decoder = spec.SentencePieceDecoder(
        add_dummy_prefix=False, remove_extra_whitespaces=False, byte_fallback=True
    )
    built = replace(built, normalizers=(_ESCAPE_SPACES,), decoders=(decoder,))
    if not whole_line_breaks:
        return built
    # Line breaks are taken out first, as added tokens. Metaspace then marks only the lines.
    line_breaks = tuple(
        spec.Added(token)
        for index, token in enumerate(file.tokens)
        if not token.strip("\n") and file.unusual.get(index) not in _MATCHED_WHOLE
    )
    stages = (spec.Metaspace(),) if marks_every_line else built.pre_tokenizers
    return replace(built, added_tokens=line_breaks, pre_tokenizers=stages)


def _bpe_between_spaces(file: _File) -> spec.Spec:
    built = _merged_bpe(file)
    usual = file.settings.text("pre", "") != "whitespace"
    lowercase = (spec.Lowercase(),) if file.settings.flag("normalizer.lowercase", usual) else ()
    return replace(
        built,
        normalizers=(*lowercase, *built.normalizers),
        pre_tokenizers=(spec.WhitespaceSplit(), *built.pre_tokenizers),
    )


def _with_bytes_unescaped(file: _File) -> _File:
    """RWKV's tokens are written as in Python's bytes literals. They go into the byte alphabet."""

    def unescape(found: re.Match[bytes]) -> bytes:
        escape = found[1]
        if len(escape) == 3:
            return bytes.fromhex(escape[1:].decode())
        return {b"t": b"\t", b"n": b"\n", b"r": b"\r"}.get(escape, escape)

    def respell(index: int, token: str) -> str:
        if index in file.unusual:
            return token
        data = re.sub(rb"(?s)\\(x[0-9a-f]{2}|.)", unescape, token.encode())
        return "".join(ALPHABET[byte] for byte in data)

    return replace(file, tokens=[respell(index, token) for index, token in enumerate(file.tokens)])


def _longest_match(file: _File) -> spec.Spec:
    """RWKV takes the longest token at each place: WordPiece over bytes, with no prefix."""
    vocab = file.vocab()
    if any(ALPHABET[byte] not in vocab for byte in UTF8_BYTES):
        raise LoadError(
            f"{file.settings.where('tokens')} lacks some bytes, and RWKV needs them all"
        )
    return spec.Spec(
        # With every byte in the vocabulary, the unknown token is never given.
        spec.WordPiece(vocab, file.tokens[0], "", max_input_chars_per_word=None),
        pre_tokenizers=(spec.ByteLevel(use_regex=False),),
        decoders=(spec.ByteLevelDecoder(added_tokens_as_written=True),),
    )


def _scored_bpe(file: _File) -> spec.Spec:
    settings, vocab = file.settings, file.vocab()
    scores = dict(zip(file.tokens, settings.scores(len(vocab)), strict=True))
    # llama.cpp merges into a token of any type, so only those that it cannot reach are left out.
    unusual = {file.tokens[index]: kind for index, kind in file.unusual.items()}
    reachable = merge_order.splits(unusual, scores)
    for token, kind in unusual.items():
        matched_first = kind == PieceType.USER_DEFINED and MARKER not in token
        if len(token) > 1 and (token not in reachable or matched_first):
            del scores[token]
    byte_fallback = not vocab.keys().isdisjoint(BYTE_PIECES)
    unk_token = file.roles().get("unk") if byte_fallback else file.tokens[file.needed_id("unk")]

    prefix = settings.flag("add_space_prefix", True)
    before, after = _ends(file, bos=True, eos=False)
    return spec.Spec(
        spec.ScoredBpe(vocab, scores, unk_token, byte_fallback=byte_fallback),
        normalizers=(spec.Prepend(MARKER), _ESCAPE_SPACES) if prefix else (_ESCAPE_SPACES,),
        post_processors=_template(before, after),
        decoders=(
            spec.SentencePieceDecoder(
                add_dummy_prefix=prefix, remove_extra_whitespaces=False, byte_fallback=byte_fallback
            ),
        ),
    )


def _with_wordpiece_spelling(file: _File) -> _File:
    """GGUF marks the pieces that start a word, and WordPiece those that continue one."""

    def respell(index: int, token: str) -> str:
        if file.unusual.get(index) in _MATCHED_WHOLE or (token[0], token[-1]) == ("[", "]"):
            return token
        return token[1:] if token[0] == MARKER and token != MARKER else "##" + token

    defaults = file.default_ids
    if (cls := file.stated_id("cls")) is not None:
        defaults = {**defaults, "bos": cls}
    tokens = [respell(index, token) for index, token in enumerate(file.tokens)]
    return replace(file, tokens=tokens, default_ids=defaults)


def _wordpiece(file: _File) -> spec.Spec:
    lowercase = file.settings.flag("normalizer.lowercase", True)
    strip_accents = file.settings.flag("normalizer.strip_accents", lowercase)
    roles = file.roles()
    # llama.cpp keeps the id of [CLS] under bos, and files repeat that of [SEP] under eos.
    roles = {role: token for role, token in roles.items() if role not in ("bos", "eos")}
    for role, key in (("cls", "bos"), ("sep", "sep"), ("unk", "unk")):
        roles[role] = file.tokens[file.needed_id(key)]
    normalizer = spec.BertNormalizer(
        strip_accents=strip_accents,
        lowercase=lowercase,
        keeps_first_part=strip_accents,
        cleans_by_category=True,
    )
    return spec.Spec(
        spec.WordPiece(file.vocab(), roles["unk"], max_input_chars_per_word=None),
        normalizers=(normalizer,),
        pre_tokenizers=conventions.BERT_SPLIT,
        post_processors=_template(file.slot("bos"), file.slot("sep"), between=()),
        decoders=(spec.WordPieceDecoder(),),
        roles=roles,
    )


def _unigram(file: _File) -> spec.Spec:
    settings = file.settings
    scores = settings.scores(len(file.vocab()))
    lowest = min((s for index, s in enumerate(scores) if index not in file.unusual), default=0.0)
    matchable = (PieceType.USER_DEFINED, PieceType.UNUSED)
    for index, kind in file.unusual.items():
        if kind == PieceType.USER_DEFINED:
            scores[index] = 0.0
    charsmap = settings.blob("precompiled_charsmap")
    if charsmap:
        try:
            Charsmap(charsmap)
        except LoadError as error:
            raise error.prefixed(settings.where("precompiled_charsmap")) from None
    collapse = settings.flag("remove_extra_whitespaces", False)
    # When llama.cpp collapses spaces it marks every word, the first included.
    prefix = settings.flag("add_space_prefix", False) or collapse
    canonical = (spec.UnicodeForm("NFC"),) if settings.flag("normalizer.nfc", False) else ()
    before, after = _ends(file, bos=False, eos=True)
    return spec.Spec(
        spec.Unigram(
            file.tokens,
            scores,
            unk_id=file.needed_id("unk"),
            unmatched_ids=frozenset(i for i, kind in file.unusual.items() if kind not in matchable),
            unk_score=array("f", [lowest - UNKNOWN_PENALTY])[0],
        ),
        normalizers=(*canonical, spec.SentencePieceNormalizer(charsmap, prefix, collapse)),
        post_processors=_template(before, after),
        decoders=(
            spec.SentencePieceDecoder(add_dummy_prefix=prefix, remove_extra_whitespaces=False),
        ),
    )


# For each `tokenizer.ggml.model`: how to build it, and the ids that llama.cpp assumes.
_KINDS: dict[str, tuple[Callable[[_File], spec.Spec], dict[str, int]]] = {
    "gpt2": (_merged_bpe, {}),
    "gemma4": (_merged_bpe, {}),
    "whitespace": (_bpe_between_spaces, {}),
    "rwkv": (_longest_match, {}),
    "llama": (_scored_bpe, {"unk": 0, "bos": 1, "eos": 2}),
    "bert": (_wordpiece, {"pad": 0, "unk": 100, "bos": 101, "sep": 102, "mask": 103}),
    "t5": (_unigram, {"pad": 0, "eos": 1, "unk": 2}),
}
