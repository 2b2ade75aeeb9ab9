"""The classes of transformers that tokweb has, a row each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tokweb import spec
from tokweb.checkpoint import marked_stages, python_stages, special_tokens, stages, templates
from tokweb.checkpoint.base import PreTrainedTokenizerBase
from tokweb.checkpoint.config import EXTRA, Config
from tokweb.checkpoint.names import GENERIC
from tokweb.checkpoint.templates import MarkerOf
from tokweb.checkpoint.vocabulary import StoredVocabulary


@dataclass(frozen=True)
class TokenizerClass:
    """What one class of transformers does with a checkpoint."""

    stages: Callable[[StoredVocabulary, Config], spec.Spec]
    """The pipeline, before tokens are added to it."""
    files: tuple[str, ...]
    """Where the vocabulary is when there is no tokenizer.json. A built-in one needs no file."""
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
    extends: str = GENERIC
    """The row whose class this one's is a subclass of, unless `methods` has a class for it."""

    @property
    def reads_one_model(self) -> bool:
        """Whether `files` is a lone .model file, which holds SentencePiece's pieces or ranks."""
        return len(self.files) == 1 and self.files[0].endswith(".model")


def _roles(**tokens: str | None) -> dict[str, Any]:
    return {f"{role}_token": token for role, token in tokens.items()}


def _layouts(single: str, pair: str) -> Callable[[MarkerOf, Config], spec.PostProcessor]:
    return lambda marker_of, config: templates.template(single, pair, marker_of)


def _bert_template(marker_of: MarkerOf, config: Config) -> spec.PostProcessor:
    return templates.bert(marker_of)


def _herbert_template(marker_of: MarkerOf, config: Config) -> spec.PostProcessor:
    """The ids are fixed, whatever the vocabulary says."""
    return spec.BertProcessing((marker_of("cls")[0], 0), (marker_of("sep")[0], 2))


def _mpnet_template(marker_of: MarkerOf, config: Config) -> spec.PostProcessor:
    return spec.RobertaProcessing(marker_of("cls"), marker_of("sep"), add_prefix_space=False)


def _roberta_template(marker_of: MarkerOf, config: Config) -> spec.PostProcessor:
    flags = config.flag("trim_offsets"), config.flag("add_prefix_space")
    return spec.RobertaProcessing(marker_of("cls"), marker_of("sep"), *flags)


def _clip_template(marker_of: MarkerOf, config: Config) -> spec.PostProcessor:
    return spec.RobertaProcessing(marker_of("bos"), marker_of("eos"), False, False)


def _t5_template(marker_of: MarkerOf, config: Config) -> spec.PostProcessor:
    return templates.template("A eos", "A eos B eos", lambda role: ("</s>", marker_of(role)[1]))


def _set_up_again(tok: PreTrainedTokenizerBase) -> None:
    """The class's own template stays only where tokenizer.json had one for it to replace."""
    tok._add_special_tokens_again()
    if tok._had_no_template:
        tok.update_post_processor()


def _reset_special_tokens(tok: PreTrainedTokenizerBase) -> None:
    """Add the special tokens again, which drops any flags that the files gave them."""
    tok.add_tokens(tok.all_special_tokens, special_tokens=True)


_WORD_LIST = ("vocab.txt",)
_BPE_FILES = ("vocab.json", "merges.txt")
_SENTENCEPIECE = ("tokenizer.model",)
_SPIECE = ("spiece.model",)
_FAIRSEQ_MODEL = ("sentencepiece.bpe.model",)

_END_OF_TEXT = "<|endoftext|>"
_LEFT = {"padding_side": "left"}
_WORD_PIECE = {"do_lower_case": True, "tokenize_chinese_chars": True, "strip_accents": None}
_BERT_ROLES = _roles(unk="[UNK]", sep="[SEP]", pad="[PAD]", cls="[CLS]", mask="[MASK]")
_CLS_AS_BOS = _BERT_ROLES | _roles(bos="[CLS]", eos="[SEP]")
_LLAMA_ROLES = _roles(unk="<unk>", bos="<s>", eos="</s>")
_ROBERTA_ROLES = _LLAMA_ROLES | _roles(sep="</s>", cls="<s>", pad="<pad>", mask="<mask>")
_GPT2_ROLES = _roles(unk=_END_OF_TEXT, bos=_END_OF_TEXT, eos=_END_OF_TEXT)
_XLNET_ROLES = _LLAMA_ROLES | _roles(sep="<sep>", pad="<pad>", cls="<cls>", mask="<mask>")
_ESM_ROLES = _roles(unk="<unk>", cls="<cls>", pad="<pad>", mask="<mask>", eos="<eos>")
_T5_ROLES = _roles(eos="</s>", unk="<unk>", pad="<pad>")
_PREFIX = {"add_prefix_space": True}
_NO_PREFIX = {"add_prefix_space": False}
_TYPES_LAST = {"model_input_names": ["input_ids", "attention_mask", "token_type_ids"]}
_LANGUAGES = {"src_lang": None, "tgt_lang": None}
_XLM_ROBERTA_TEMPLATE = _layouts("bos A eos", "bos A eos eos B eos")

_GENERIC = TokenizerClass(stages.generic, _SENTENCEPIECE, keeps_tokenizer_json=True)
_ALBERT = TokenizerClass(
    marked_stages.albert,
    _SPIECE,
    _CLS_AS_BOS
    | _roles(unk="<unk>", pad="<pad>")
    | {"do_lower_case": True, "keep_accents": False, "add_prefix_space": True},
    is_unigram=True,
)
_MBART = TokenizerClass(
    marked_stages.mbart,
    _FAIRSEQ_MODEL,
    _ROBERTA_ROLES | _LANGUAGES,
    is_unigram=True,
    adjust=special_tokens.mbart,
    finish=lambda tok: tok.update_post_processor(),
)
_BERT = TokenizerClass(
    stages.bert,
    _WORD_LIST,
    _BERT_ROLES
    | _WORD_PIECE
    | {"model_input_names": ["input_ids", "token_type_ids", "attention_mask"]},
    _bert_template,
)
_LIKE_BERT = replace(_BERT, extends="BertTokenizer")
_GEMMA = TokenizerClass(
    stages.gemma,
    _SENTENCEPIECE,
    _roles(unk="<unk>", bos="<bos>", eos="<eos>", pad="<pad>", mask="<mask>") | _LEFT,
)
_QWEN = TokenizerClass(
    stages.qwen2,
    _BPE_FILES,
    _GPT2_ROLES | _roles(bos=None, pad=_END_OF_TEXT) | _NO_PREFIX,
)

CLASSES = {
    GENERIC: _GENERIC,
    "ParakeetTokenizer": _GENERIC,
    "BertTokenizer": _BERT,
    "DistilBertTokenizer": replace(_LIKE_BERT, defaults=_BERT_ROLES | _WORD_PIECE),
    "ConvBertTokenizer": replace(_LIKE_BERT, keeps_tokenizer_json=True),
    "DPRContextEncoderTokenizer": replace(_LIKE_BERT, stages=stages.dpr),
    "DPRQuestionEncoderTokenizer": replace(_LIKE_BERT, stages=stages.dpr),
    "MPNetTokenizer": TokenizerClass(
        stages.bert,
        _WORD_LIST,
        _ROBERTA_ROLES | _roles(unk="[UNK]") | _WORD_PIECE,
        _mpnet_template,
        adjust=special_tokens.mask_takes_space,
    ),
    "FunnelTokenizer": TokenizerClass(
        stages.funnel,
        _WORD_LIST,
        _XLNET_ROLES | _WORD_PIECE | {"clean_text": True, "wordpieces_prefix": "##"},
        _layouts("cls:2 A sep", "cls:2 A sep B:1 sep:1"),
    ),
    "OpenAIGPTTokenizer": TokenizerClass(stages.openai_gpt, _BPE_FILES, _roles(unk="<unk>")),
    "HerbertTokenizer": TokenizerClass(
        stages.herbert, _BPE_FILES, _ROBERTA_ROLES | _roles(bos=None, eos=None), _herbert_template
    ),
    "EsmcTokenizer": TokenizerClass(
        stages.esmc,
        (),
        _ESM_ROLES | _roles(chain_break="|") | {EXTRA: None},
        _layouts("cls A eos", "A B:1"),
        adjust=special_tokens.esmc,
    ),
    "CodeGenTokenizer": TokenizerClass(
        stages.codegen,
        _BPE_FILES,
        _GPT2_ROLES | _roles(pad=None) | _NO_PREFIX | {"return_token_type_ids": False},
    ),
    "BlenderbotTokenizer": TokenizerClass(
        stages.gpt2, _BPE_FILES, _ROBERTA_ROLES | _PREFIX, adjust=special_tokens.mask_takes_space
    ),
    "NougatTokenizer": TokenizerClass(
        stages.nougat,
        _BPE_FILES,
        _LLAMA_ROLES | _roles(pad="<pad>"),
        _layouts("bos A eos", "A B:1"),
    ),
    "GPT2Tokenizer": TokenizerClass(
        stages.gpt2, _BPE_FILES, _GPT2_ROLES | _roles(pad=None) | _NO_PREFIX
    ),
    "GPTNeoXTokenizer": TokenizerClass(
        stages.gpt_neox,
        _BPE_FILES,
        _GPT2_ROLES | _roles(pad="<|padding|>") | _NO_PREFIX,
        finish=PreTrainedTokenizerBase.update_post_processor,
    ),
    "RobertaTokenizer": TokenizerClass(
        stages.gpt2,
        _BPE_FILES,
        _ROBERTA_ROLES | {"add_prefix_space": False, "trim_offsets": True},
        _roberta_template,
    ),
    "XLMRobertaTokenizer": TokenizerClass(
        marked_stages.xlm_roberta,
        _FAIRSEQ_MODEL,
        _ROBERTA_ROLES | _PREFIX,
        _XLM_ROBERTA_TEMPLATE,
        is_unigram=True,
    ),
    "T5Tokenizer": TokenizerClass(
        marked_stages.t5,
        _SPIECE,
        _T5_ROLES | {"extra_ids": 100},
        _t5_template,
        is_unigram=True,
        adjust=special_tokens.with_sentinels,
    ),
    "VideoPrismTokenizer": TokenizerClass(
        marked_stages.t5,
        _SPIECE,
        _T5_ROLES | {"extra_ids": 100},
        is_unigram=True,
        adjust=special_tokens.with_sentinels,
    ),
    "LasrTokenizer": TokenizerClass(
        marked_stages.lasr,
        _SPIECE,
        _T5_ROLES | {"extra_ids": 100},
        _t5_template,
        is_unigram=True,
        adjust=special_tokens.with_sentinels,
    ),
    "AlbertTokenizer": _ALBERT,
    "FNetTokenizer": TokenizerClass(
        stages.generic,
        _SPIECE,
        {**_ALBERT.defaults, "model_input_names": ["input_ids", "token_type_ids"]},
        keeps_tokenizer_json=True,
        extends="AlbertTokenizer",
    ),
    "RemBertTokenizer": TokenizerClass(
        marked_stages.rembert,
        ("sentencepiece.model",),
        {**_ALBERT.defaults, "do_lower_case": False, "keep_accents": True},
        _bert_template,
        is_unigram=True,
        finish=_set_up_again,
    ),
    "CamembertTokenizer": TokenizerClass(
        marked_stages.camembert,
        _FAIRSEQ_MODEL,
        _ROBERTA_ROLES | _PREFIX,
        _XLM_ROBERTA_TEMPLATE,
        is_unigram=True,
        adjust=special_tokens.camembert,
    ),
    "BarthezTokenizer": TokenizerClass(
        marked_stages.barthez,
        _FAIRSEQ_MODEL,
        _ROBERTA_ROLES | _PREFIX,
        is_unigram=True,
        adjust=special_tokens.mask_takes_space,
    ),
    "MBartTokenizer": _MBART,
    "MBart50Tokenizer": replace(
        _MBART,
        stages=marked_stages.mbart50,
        defaults={**_MBART.defaults, "bos_token": None},
        adjust=special_tokens.mbart50,
    ),
    "NllbTokenizer": replace(
        _MBART,
        stages=marked_stages.nllb,
        defaults={**_MBART.defaults, "legacy_behaviour": False},
        is_unigram=False,
        adjust=special_tokens.nllb,
    ),
    "SeamlessM4TTokenizer": replace(
        _MBART,
        stages=marked_stages.seamless,
        defaults=_ROBERTA_ROLES | _roles(mask=None) | {"src_lang": "eng", "tgt_lang": "fra"},
        is_unigram=False,
        adjust=None,
        finish=None,
    ),
    "XGLMTokenizer": TokenizerClass(
        marked_stages.xglm,
        _SENTENCEPIECE,
        _ROBERTA_ROLES | _roles(mask=None) | _PREFIX,
        _layouts("eos A", "eos A eos eos B"),
        is_unigram=True,
        adjust=special_tokens.xglm,
    ),
    "XLNetTokenizer": TokenizerClass(
        marked_stages.xlnet,
        _SPIECE,
        _XLNET_ROLES | _LEFT | {"unk_id": 0, "do_lower_case": False, "keep_accents": False},
        _layouts("A sep cls:2", "A sep B:1 sep:1 cls:2"),
        is_unigram=True,
        adjust=special_tokens.xlnet,
    ),
    "PegasusTokenizer": TokenizerClass(
        marked_stages.pegasus,
        _SPIECE,
        _T5_ROLES | {"mask_token": "<mask_2>", "mask_token_sent": "<mask_1>", "offset": 103},
        _layouts("A eos", "A B eos"),
        is_unigram=True,
        adjust=special_tokens.pegasus,
    ),
    "BigBirdTokenizer": TokenizerClass(
        marked_stages.big_bird,
        _SPIECE,
        _BERT_ROLES | _LLAMA_ROLES | _roles(pad="<pad>") | _PREFIX,
        _bert_template,
        is_unigram=True,
        adjust=special_tokens.mask_takes_space,
    ),
    "ReformerTokenizer": TokenizerClass(
        marked_stages.reformer,
        _SPIECE,
        _roles(eos="</s>", unk="<unk>"),
        finish=PreTrainedTokenizerBase._add_special_tokens_again,
    ),
    "Tipsv2Tokenizer": TokenizerClass(
        marked_stages.tipsv2,
        _SENTENCEPIECE,
        _roles(unk="<unk>", pad="<pad>") | {"model_max_length": 64, "do_lower_case": True},
    ),
    "DebertaTokenizer": TokenizerClass(
        stages.gpt2,
        _BPE_FILES,
        _CLS_AS_BOS | _NO_PREFIX | _TYPES_LAST,
        _layouts("cls A sep", "cls A sep sep B sep"),
    ),
    "DebertaV2Tokenizer": TokenizerClass(
        marked_stages.deberta_v2,
        ("spm.model",),
        _CLS_AS_BOS
        | {"do_lower_case": False, "split_by_punct": False, "add_prefix_space": True, "unk_id": 1}
        | _TYPES_LAST,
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
        adjust=special_tokens.with_infilling_tokens,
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
        | _NO_PREFIX,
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
    "M2M100Tokenizer": TokenizerClass(
        python_stages.m2m100,
        ("vocab.json", *_FAIRSEQ_MODEL),
        _LLAMA_ROLES | _roles(sep="</s>", pad="<pad>") | _LANGUAGES | {"language_codes": "m2m100"},
        is_fast=False,
    ),
    "SiglipTokenizer": TokenizerClass(
        python_stages.siglip,
        _SPIECE,
        _T5_ROLES | _roles(pad="</s>") | {"model_max_length": 64, "do_lower_case": True},
        is_fast=False,
    ),
    "BertGenerationTokenizer": TokenizerClass(
        python_stages.sentencepiece_as_it_is,
        _SPIECE,
        _LLAMA_ROLES | _roles(pad="<pad>", sep="<::::>"),
        is_fast=False,
    ),
    "SpeechT5Tokenizer": TokenizerClass(
        python_stages.speech_t5,
        ("spm_char.model",),
        _LLAMA_ROLES | _roles(pad="<pad>"),
        is_fast=False,
    ),
    "ByT5Tokenizer": TokenizerClass(
        python_stages.byt5,
        (),
        _T5_ROLES | {"extra_ids": 125},
        adjust=special_tokens.byt5,
        is_fast=False,
    ),
    "PerceiverTokenizer": TokenizerClass(
        python_stages.perceiver,
        (),
        _BERT_ROLES | _roles(unk=None, bos="[BOS]", eos="[EOS]") | {"model_max_length": 2048},
        is_fast=False,
    ),
    "EsmTokenizer": TokenizerClass(
        python_stages.esm,
        _WORD_LIST,
        _ESM_ROLES,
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
