"""Each row of the table against transformers."""

import json
import pickle
import random

import pytest

import tokweb
from tests.support import checkpoints
from tests.support.checkpoints import (
    assert_alike,
    both,
    m2m100_files,
    marian_files,
    real_files_of,
    small_sentencepiece,
    small_tokenizer_json,
    vocabulary_files,
    write,
)
from tokweb.checkpoint import as_transformers
from tokweb.checkpoint.classes import CLASSES

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]

WORD_PIECE = ("do_lower_case", "tokenize_chinese_chars", "strip_accents")
PREFIX = ("add_prefix_space",)
# For each class, the kind of vocabulary that suits it and the flags that it reads.
SMALL = {
    "TokenizersBackend": ("marked", ("legacy",)),
    "BertTokenizer": ("wordpiece", WORD_PIECE),
    "DistilBertTokenizer": ("wordpiece", WORD_PIECE),
    "ConvBertTokenizer": ("wordpiece", WORD_PIECE),
    "DPRContextEncoderTokenizer": ("wordpiece", WORD_PIECE),
    "DPRQuestionEncoderTokenizer": ("wordpiece", WORD_PIECE),
    "MPNetTokenizer": ("wordpiece", WORD_PIECE),
    "GPT2Tokenizer": ("bytes", PREFIX),
    "GPTNeoXTokenizer": ("bytes", (*PREFIX, "trim_offsets")),
    "RobertaTokenizer": ("bytes", (*PREFIX, "trim_offsets")),
    "Qwen2Tokenizer": ("bytes", PREFIX),
    "Qwen3_5Tokenizer": ("bytes", PREFIX),
    "CohereTokenizer": ("bytes", PREFIX),
    "WhisperTokenizer": ("bytes", (*PREFIX, "predict_timestamps")),
    "CLIPTokenizer": ("suffixed", ()),
    "XLMRobertaTokenizer": ("unigram", PREFIX),
    "T5Tokenizer": ("unigram", ()),
    "AlbertTokenizer": ("unigram", (*PREFIX, "do_lower_case", "keep_accents")),
    "DebertaV2Tokenizer": ("unigram", (*PREFIX, "do_lower_case", "split_by_punct")),
    "LlamaTokenizer": ("marked", (*PREFIX, "legacy")),
    "CodeLlamaTokenizer": ("marked", PREFIX),
    "GemmaTokenizer": ("marked", ()),
    "Siglip2Tokenizer": ("marked", ()),
    "ParakeetTokenizer": ("marked", ()),
    "FunnelTokenizer": ("wordpiece", (*WORD_PIECE, "clean_text")),
    "OpenAIGPTTokenizer": ("suffixed", ()),
    "HerbertTokenizer": ("suffixed", ()),
    "EsmcTokenizer": ("suffixed", ()),
    "CodeGenTokenizer": ("bytes", PREFIX),
    "BlenderbotTokenizer": ("bytes", PREFIX),
    "DebertaTokenizer": ("bytes", PREFIX),
    "VideoPrismTokenizer": ("unigram", ()),
    "LasrTokenizer": ("unigram", ()),
    "FNetTokenizer": ("unigram", ("do_lower_case",)),
    "RemBertTokenizer": ("unigram", (*PREFIX, "do_lower_case", "keep_accents")),
    "CamembertTokenizer": ("unigram", PREFIX),
    "BarthezTokenizer": ("unigram", PREFIX),
    "MBartTokenizer": ("unigram", ()),
    "MBart50Tokenizer": ("unigram", ()),
    "XGLMTokenizer": ("unigram", PREFIX),
    "XLNetTokenizer": ("unigram", ("do_lower_case", "keep_accents")),
    "PegasusTokenizer": ("unigram", ()),
    "BigBirdTokenizer": ("unigram", PREFIX),
    "NllbTokenizer": ("marked", ("legacy_behaviour",)),
    "SeamlessM4TTokenizer": ("marked", ()),
    "NougatTokenizer": ("bytes", ()),
    "ReformerTokenizer": ("marked", ()),
    "Tipsv2Tokenizer": ("marked", ("do_lower_case",)),
}
# The classes that read no tokenizer.json, and their flags.
IN_PYTHON = {
    "M2M100Tokenizer": (),
    "SiglipTokenizer": ("do_lower_case", "legacy"),
    "BertGenerationTokenizer": ("legacy",),
    "SpeechT5Tokenizer": (),
    "ByT5Tokenizer": (),
    "PerceiverTokenizer": (),
}
TESTED_APART = ("MarianTokenizer", "EsmTokenizer", "Wav2Vec2CTCTokenizer")
# The classes before this one get three folders of each kind. To save time, the others get one.
FIRST_OTHER = list(SMALL).index("ParakeetTokenizer")
CASES = [
    (name, seed)
    for at, name in enumerate(SMALL | IN_PYTHON)
    for seed in range(3 if at < FIRST_OTHER else 1)
]
COMMON_FLAGS = ("add_bos_token", "add_eos_token", "clean_up_tokenization_spaces")
TEMPLATE = {"type": "BertProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2]}
PADDING = {"strategy": {"Fixed": 9}, "direction": "Left", "pad_to_multiple_of": None}
PADDING |= {"pad_id": 1, "pad_type_id": 0, "pad_token": "<pad>"}
TRUNCATION = {"max_length": 5, "stride": 0, "strategy": "LongestFirst", "direction": "Left"}


def random_settings(rng, name):
    """A tokenizer_config.json, and sometimes the older files that go with one."""

    def token(content, **flags):
        chosen = {flag: rng.random() < 0.3 for flag in ("lstrip", "rstrip", "normalized")}
        return {"content": content, "single_word": False, **chosen, **flags}

    flags = (*(SMALL[name][1] if name in SMALL else IN_PYTHON[name]), *COMMON_FLAGS)
    config = {flag: rng.random() < 0.5 for flag in flags if rng.random() < 0.5}
    for key, value in {
        "pad_token": rng.choice(["<pad>", "<fill>", None]),
        "mask_token": token("<gap>", __type="AddedToken"),
        "image_token": "<image>",
        "additional_special_tokens": ["<one>", "<two>"],
        "extra_special_tokens": rng.choice([["<three>"], {"tool_token": "<tool>"}, {}]),
        "model_max_length": 32,
        "padding_side": rng.choice(["left", "right"]),
        "truncation_side": "left",
    }.items():
        if rng.random() < 0.35:
            config[key] = value
    if name == "M2M100Tokenizer":
        config["tgt_lang"] = "fr"
    # transformers fails on these.
    if name == "ByT5Tokenizer" and config.get("extra_special_tokens"):
        config.pop("additional_special_tokens", None)
    if name in ("ByT5Tokenizer", "PerceiverTokenizer", "NougatTokenizer") and "pad_token" in config:
        config["pad_token"] = config["pad_token"] or "<pad>"
    files = {"tokenizer_config.json": config | {"tokenizer_class": name}}
    if rng.random() < 0.5:
        files["tokenizer_config.json"]["added_tokens_decoder"] = {
            "701": token("Plain", special=False),
            "700": token("<one>", special=True),
            "702": token("<image>", special=False),
        }
    if rng.random() < 0.4:
        files["special_tokens_map.json"] = {"mask_token": token("<m>"), "pad_token": "<p>"}
        files["added_tokens.json"] = {"<p>": 711, "Older": 710}
    return files


def random_tokenizer_json(rng, name):
    document = json.loads(small_tokenizer_json(SMALL[name][0]))
    for key, value in {
        "post_processor": TEMPLATE,
        "padding": PADDING,
        "truncation": TRUNCATION,
    }.items():
        if rng.random() < 0.5:
            document[key] = value
    return {"tokenizer.json": document}


def other_files(rng, name):
    """The vocabulary in the form that the class reads when there is no tokenizer.json."""
    if not CLASSES[name].files:
        return {}
    if name == "M2M100Tokenizer":
        return m2m100_files(rng.choice(["bpe", "unigram"]))
    kind = SMALL[name][0] if name in SMALL else "unigram"
    if kind not in ("unigram", "marked"):
        return vocabulary_files(kind)
    symbols = {"control_symbols": "[CLS],[SEP]", "user_defined_symbols": "<b>,the"}
    if name == "SpeechT5Tokenizer":
        return {"spm_char.model": small_sentencepiece("char", hard_vocab_limit=False)}
    if name == "PegasusTokenizer":
        symbols |= {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    if kind == "unigram" or (name == "TokenizersBackend" and rng.random() < 0.5):
        return {CLASSES[name].files[0]: small_sentencepiece("unigram", **symbols)}
    like_llama = {"byte_fallback": True, "normalization_rule_name": "identity"}
    like_llama |= {"remove_extra_whitespaces": False}
    return {"tokenizer.model": small_sentencepiece("bpe", **rng.choice([symbols, like_llama]))}


def test_every_class_is_compared():
    assert {*SMALL, *IN_PYTHON, *TESTED_APART} == CLASSES.keys()


@pytest.mark.parametrize(("name", "seed"), [case for case in CASES if case[0] in SMALL])
def test_a_class_rebuilds_a_tokenizer_json_alike(name, seed, tmp_path):
    rng = random.Random(f"{name} {seed}")
    write(tmp_path, random_settings(rng, name) | random_tokenizer_json(rng, name))
    ours, theirs = both(tmp_path)
    assert ours.class_name == type(theirs).__name__
    assert_alike(ours, theirs, seed=seed)
    view = as_transformers(tokweb.load(tmp_path))
    # A call changes Seamless's template, and `theirs` has had many.
    view("a")
    assert_alike(view, theirs, seed=seed, strings=8, calls=0)


# transformers does not look for Qwen 3.5's vocab.json, and builds an empty tokenizer.
@pytest.mark.parametrize(("name", "seed"), [c for c in CASES if c[0] != "Qwen3_5Tokenizer"])
def test_a_class_converts_other_files_alike(name, seed, tmp_path):
    rng = random.Random(f"{name} {seed} files")
    write(tmp_path, random_settings(rng, name) | other_files(rng, name))
    ours, theirs = both(tmp_path)
    assert_alike(pickle.loads(pickle.dumps(ours)), theirs, seed=seed)


@pytest.mark.parametrize("name", SMALL | IN_PYTHON)
def test_transformers_reads_back_what_was_saved(name, tmp_path):
    rng = random.Random(f"{name} saved")
    vocabulary = rng.choice([random_tokenizer_json, other_files]) if name in SMALL else other_files
    files = random_settings(rng, name) | vocabulary(rng, name)
    ours = tokweb.AutoTokenizer.from_pretrained(write(tmp_path / "first", files))
    ours.add_tokens(["zorbling"])
    ours.add_special_tokens({"pad_token": "<new>"})
    ours.save_pretrained(tmp_path / "saved")
    again, theirs = both(tmp_path / "saved")
    samples = checkpoints.sample_texts(ours, 40, seed=1)
    expected = ours(samples, samples[::-1], padding=True)
    assert theirs(samples, samples[::-1], padding=True) == expected
    assert again(samples, samples[::-1], padding=True) == expected
    assert theirs.special_tokens_map == ours.special_tokens_map


@pytest.mark.parametrize(
    ("name", "without"),
    [
        ("bert-base-cased", ()),
        ("all-MiniLM-L6-v2", ()),
        ("all-mpnet-base-v2", ("tokenizer.json",)),
        ("roberta-base", ("tokenizer.json",)),
        ("ModernBERT-base", ()),
        ("SmolLM2-135M-Instruct", ()),
        ("flan-t5-small", ()),
        ("t5-small", ("tokenizer.json",)),
        ("albert-base-v2", ()),
        ("whisper-tiny", ("tokenizer.json",)),
        ("llama2", ()),
        ("esm2_t6_8M_UR50D", ()),
        ("wav2vec2-base-960h", ()),
        ("siglip-base-patch16-224", ()),
    ],
)
def test_a_real_folder(name, without, tmp_path):
    assert_alike(*both(write(tmp_path, real_files_of(name, without))), strings=100, calls=50)


@pytest.mark.parametrize(
    ("model_type", "separate"), [("unigram", False), ("unigram", True), ("bpe", False)]
)
def test_marian(model_type, separate, tmp_path):
    ours, theirs = both(write(tmp_path, marian_files(model_type, separate_vocabs=separate)))
    assert_alike(ours, theirs, strings=100, calls=150)
    for text in (">>fr<< the rules", ">>xx<<the", "a >>fr<< b", "</s>>>fr<< a", ">>fr"):
        assert ours(text, text_target=text) == theirs(text, text_target=text)
        assert ours.decode(ours.encode(text)) == theirs.decode(theirs.encode(text))


def test_unigram_scores_are_read_as_python_reads_them():
    ours, theirs = both(checkpoints.real_folder("t5-small"))
    expected = [score for _, score in theirs._vocab_scores]
    in_file = tokweb.load(checkpoints.real_folder("t5-small"))
    assert in_file.spec.model.scores != expected
    assert ours.backend_tokenizer.spec.model.scores == expected
    assert as_transformers(in_file).backend_tokenizer.spec.model.scores == expected


def as_object(content, **flags):
    return {"content": content, "lstrip": False, "rstrip": False, "normalized": True} | flags


SENTINELS = [f"<extra_id_{number}>" for number in range(125)]


@pytest.mark.parametrize(
    ("name", "model_type", "config", "older"),
    [
        (name, model_type, {"additional_special_tokens": None, "src_lang": None}, [code, "<x>"])
        for name, model_type, code in [
            ("NllbTokenizer", "m2m_100", "eng_Latn"),
            ("MBart50Tokenizer", "mbart", "ar_AR"),
        ]
    ]
    + [
        ("M2M100Tokenizer", "m2m_100", {"tgt_lang": "fr"}, ["__af__", "__am__"]),
        (
            "ByT5Tokenizer",
            "t5",
            {"extra_ids": 125, "additional_special_tokens": SENTINELS},
            SENTINELS,
        ),
        ("PegasusTokenizer", "pegasus", {"mask_token_sent": "<mask_1>"}, ["<mask_1>", "<unk_2>"]),
        ("CodeGenTokenizer", "phi", {}, []),
    ],
)
def test_the_layout_of_folders_saved_by_transformers_4(name, model_type, config, older, tmp_path):
    roles = {"eos_token": as_object("</s>"), "mask_token": as_object("<mask_2>", lstrip=True)}
    files = other_files(random.Random(0), name) | {
        "config.json": {"model_type": model_type},
        "tokenizer_config.json": {**config, "tokenizer_class": name, "tokenizer_file": None},
        "special_tokens_map.json": {**roles, "additional_special_tokens": older},
    }
    ours, theirs = both(write(tmp_path, files))
    assert type(ours).__name__ == type(theirs).__name__ == name
    assert_alike(ours, theirs, strings=15, calls=10)
