"""The classes of transformers that tokweb has, a row each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tokweb import spec
from tokweb.added_token import AddedToken
from tokweb.checkpoint import python_stages, stages, templates
from tokweb.checkpoint.base import PreTrainedTokenizerBase
from tokweb.checkpoint.config import ADDITIONAL, Config
from tokweb.checkpoint.names import GENERIC
from tokweb.checkpoint.templates import MarkerOf
from tokweb.checkpoint.vocabulary import StoredVocabulary


@dataclass(frozen=True)
class TokenizerClass:
    """What one class of transformers does with a checkpoint."""

    stages: Callable[[StoredVocabulary, Config], spec.Spec]
    """The pipeline, before tokens are added to it."""
    files: tuple[str, ...]
    """Where the vocabulary is when there is no tokenizer.json."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """The settings that a config may leave out. None means that the role stays empty."""
    template: Callable[[MarkerOf, Config], spec.PostProcessor] | None = None
    """The post-processor, for a class that does not keep the one in tokenizer.json."""
    keeps_tokenizer_json: bool = False
    """Whether a tokenizer.json is used as it is, and `stages` only for other files."""
    is_unigram: bool = False
    """Whether `stages` builds a Unigram model, from scores as Python reads them."""
    adjust: Callable[[Config], Config] | None = None
    """A change that the class makes to the special tokens that it is given."""
    finish: Callable[[Any], object] | None = None
    """A last step, on the tokenizer that is otherwise ready."""
    is_fast: bool = True
    """False if transformers runs the class in Python, which reads no tokenizer.json."""


def _roles(**tokens: str | None) -> dict[str, Any]:
    return {f"{role}_token": token for role, token in tokens.items()}


def _bert_template(marker_of: MarkerOf, config: Config) -> spec.PostProcessor:
    return templates.bert(marker_of)


def _mpnet_template(marker_of: MarkerOf, config: Config) -> spec.PostProcessor:
    return spec.RobertaProcessing(marker_of("cls"), marker_of("sep"), add_prefix_space=False)


def _roberta_template(marker_of: MarkerOf, config: Config) -> spec.PostProcessor:
    flags = config.flag("trim_offsets"), config.flag("add_prefix_space")
    return spec.RobertaProcessing(marker_of("cls"), marker_of("sep"), *flags)


def _clip_template(marker_of: MarkerOf, config: Config) -> spec.PostProcessor:
    return spec.RobertaProcessing(marker_of("bos"), marker_of("eos"), False, False)


def _xlm_roberta_template(marker_of: MarkerOf, config: Config) -> spec.PostProcessor:
    return templates.template("bos A eos", "bos A eos eos B eos", marker_of)


def _t5_template(marker_of: MarkerOf, config: Config) -> spec.PostProcessor:
    return templates.template("A eos", "A eos B eos", lambda role: ("</s>", marker_of(role)[1]))


def _mask_takes_space(config: Config) -> Config:
    mask = config.token("mask_token")
    if not isinstance(mask, str):
        return config
    return config.with_values(mask_token=AddedToken(mask, lstrip=True))


def _with_sentinels(config: Config) -> Config:
    tokens = config.tokens(ADDITIONAL)
    if any("<extra_id_" in str(token) for token in tokens):
        return config
    return config.with_values(**{ADDITIONAL: [*tokens, *stages.t5_sentinels(config)]})


def _with_infilling_tokens(config: Config) -> Config:
    """The tokens that mark the parts of a text count among the extra special ones."""
    parts = ("prefix", "middle", "suffix", "eot", "fill")
    named = [config.token(f"{part}_token") for part in parts]
    return config.with_values(**{ADDITIONAL: [*config.tokens(ADDITIONAL), *filter(None, named)]})


def _reset_special_tokens(tok: PreTrainedTokenizerBase) -> None:
    """Add the special tokens again, which drops any flags that the files gave them."""
    tok.add_tokens(tok.all_special_tokens, special_tokens=True)


_WORD_LIST = ("vocab.txt",)
_BPE_FILES = ("vocab.json", "merges.txt")
_SENTENCEPIECE = ("tokenizer.model",)

_END_OF_TEXT = "<|endoftext|>"
_LEFT = {"padding_side": "left"}
_WORD_PIECE = {"do_lower_case": True, "tokenize_chinese_chars": True, "strip_accents": None}
_BERT_ROLES = _roles(unk="[UNK]", sep="[SEP]", pad="[PAD]", cls="[CLS]", mask="[MASK]")
_CLS_AS_BOS = _BERT_ROLES | _roles(bos="[CLS]", eos="[SEP]")
_LLAMA_ROLES = _roles(unk="<unk>", bos="<s>", eos="</s>")
_ROBERTA_ROLES = _LLAMA_ROLES | _roles(sep="</s>", cls="<s>", pad="<pad>", mask="<mask>")
_GPT2_ROLES = _roles(unk=_END_OF_TEXT, bos=_END_OF_TEXT, eos=_END_OF_TEXT)

_BERT = TokenizerClass(
    stages.bert,
    _WORD_LIST,
    _BERT_ROLES
    | _WORD_PIECE
    | {"model_input_names": ["input_ids", "token_type_ids", "attention_mask"]},
    _bert_template,
)
_GEMMA = TokenizerClass(
    stages.gemma,
    _SENTENCEPIECE,
    _roles(unk="<unk>", bos="<bos>", eos="<eos>", pad="<pad>", mask="<mask>") | _LEFT,
)
_QWEN = TokenizerClass(
    stages.qwen2,
    _BPE_FILES,
    _GPT2_ROLES | _roles(bos=None, pad=_END_OF_TEXT) | {"add_prefix_space": False},
)

CLASSES = {
    GENERIC: TokenizerClass(stages.generic, _SENTENCEPIECE, keeps_tokenizer_json=True),
    "BertTokenizer": _BERT,
    "DistilBertTokenizer": replace(_BERT, defaults=_BERT_ROLES | _WORD_PIECE),
    "ConvBertTokenizer": replace(_BERT, keeps_tokenizer_json=True),
    "DPRContextEncoderTokenizer": replace(_BERT, stages=stages.dpr),
    "DPRQuestionEncoderTokenizer": replace(_BERT, stages=stages.dpr),
    "MPNetTokenizer": TokenizerClass(
        stages.bert,
        _WORD_LIST,
        _ROBERTA_ROLES | _roles(unk="[UNK]") | _WORD_PIECE,
        _mpnet_template,
        adjust=_mask_takes_space,
    ),
    "GPT2Tokenizer": TokenizerClass(
        stages.gpt2, _BPE_FILES, _GPT2_ROLES | _roles(pad=None) | {"add_prefix_space": False}
    ),
    "GPTNeoXTokenizer": TokenizerClass(
        stages.gpt_neox,
        _BPE_FILES,
        _GPT2_ROLES | _roles(pad="<|padding|>") | {"add_prefix_space": False},
        finish=PreTrainedTokenizerBase.update_post_processor,
    ),
    "RobertaTokenizer": TokenizerClass(
        stages.gpt2,
        _BPE_FILES,
        _ROBERTA_ROLES | {"add_prefix_space": False, "trim_offsets": True},
        _roberta_template,
    ),
    "XLMRobertaTokenizer": TokenizerClass(
        stages.xlm_roberta,
        ("sentencepiece.bpe.model",),
        _ROBERTA_ROLES | {"add_prefix_space": True},
        _xlm_roberta_template,
        is_unigram=True,
    ),
    "T5Tokenizer": TokenizerClass(
        stages.t5,
        ("spiece.model",),
        _roles(eos="</s>", unk="<unk>", pad="<pad>") | {"extra_ids": 100},
        _t5_template,
        is_unigram=True,
        adjust=_with_sentinels,
    ),
    "AlbertTokenizer": TokenizerClass(
        stages.albert,
        ("spiece.model",),
        _CLS_AS_BOS
        | _roles(unk="<unk>", pad="<pad>")
        | {"do_lower_case": True, "keep_accents": False, "add_prefix_space": True},
        is_unigram=True,
    ),
    "DebertaV2Tokenizer": TokenizerClass(
        stages.deberta_v2,
        ("spm.model",),
        _CLS_AS_BOS
        | {"do_lower_case": False, "split_by_punct": False, "add_prefix_space": True, "unk_id": 1}
        | {"model_input_names": ["input_ids", "attention_mask", "token_type_ids"]},
        _bert_template,
        is_unigram=True,
    ),
    "LlamaTokenizer": TokenizerClass(
        stages.llama,
        _SENTENCEPIECE,
        _LLAMA_ROLES | _LEFT | {"legacy": False, "add_prefix_space": True},
    ),
    "CodeLlamaTokenizer": TokenizerClass(
        stages.code_llama,
        _SENTENCEPIECE,
        _LLAMA_ROLES
        | _roles(prefix="▁<PRE>", middle="▁<MID>", suffix="▁<SUF>", eot="▁<EOT>", fill="<FILL_ME>")
        | _LEFT
        | {"add_prefix_space": True, "add_bos_token": True},
        adjust=_with_infilling_tokens,
    ),
    "GemmaTokenizer": _GEMMA,
    "Siglip2Tokenizer": replace(_GEMMA, stages=stages.siglip2),
    "Qwen2Tokenizer": replace(_QWEN, finish=_reset_special_tokens),
    "Qwen3_5Tokenizer": replace(_QWEN, stages=stages.qwen3_5),
    "CohereTokenizer": TokenizerClass(
        stages.cohere,
        _BPE_FILES,
        _roles(unk="<UNK>", bos="<BOS_TOKEN>", eos="<|END_OF_TURN_TOKEN|>", pad="<PAD>")
        | _roles(cls="<CLS>", sep="<SEP>", mask="<MASK_TOKEN>")
        | _LEFT
        | {"add_prefix_space": False},
        finish=PreTrainedTokenizerBase._add_special_tokens_again,
    ),
    "CLIPTokenizer": TokenizerClass(
        stages.clip,
        _BPE_FILES,
        _GPT2_ROLES | _roles(bos="<|startoftext|>", pad=_END_OF_TEXT),
        _clip_template,
    ),
    "WhisperTokenizer": TokenizerClass(
        stages.gpt2,
        _BPE_FILES,
        _GPT2_ROLES
        | {"add_prefix_space": False, "language": None, "task": None, "predict_timestamps": False},
        finish=lambda tok: tok.set_prefix_tokens(),
    ),
    "MarianTokenizer": TokenizerClass(
        python_stages.marian,
        ("vocab.json", "source.spm", "target.spm"),
        _roles(unk="<unk>", eos="</s>", pad="<pad>")
        | {"model_max_length": 512, "separate_vocabs": False},
        is_fast=False,
    ),
    "EsmTokenizer": TokenizerClass(
        python_stages.esm,
        _WORD_LIST,
        _roles(unk="<unk>", cls="<cls>", pad="<pad>", mask="<mask>", eos="<eos>"),
        is_fast=False,
    ),
    "Wav2Vec2CTCTokenizer": TokenizerClass(
        python_stages.wav2vec2,
        ("vocab.json",),
        _LLAMA_ROLES
        | _roles(pad="<pad>", word_delimiter="|")
        | {"do_lower_case": False, "replace_word_delimiter_char": " ", "target_lang": None},
        is_fast=False,
    ),
}
