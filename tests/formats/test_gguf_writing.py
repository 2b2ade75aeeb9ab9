import io
import json
import random
from dataclasses import replace

import pytest
import sentencepiece
import tokenizers

import tokweb
from tests.support import binary_files, random_pipelines, real_files, texts
from tests.support.binary_files import gguf_settings, make_gguf, trained_model
from tokweb import spec
from tokweb.errors import SaveError
from tokweb.formats import gguf, read_tokenizer_json
from tokweb.formats.gguf.settings import Settings
from tokweb.pipeline.byte_alphabet import ALPHABET

pytestmark = pytest.mark.filterwarnings("error")

BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]
ESCAPE_SPACES = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}


def bpe(tokens, merges, model=(), **stages):
    vocab = {token: id for id, token in enumerate(tokens) if token}
    model = {"type": "BPE", "vocab": vocab, "merges": merges, **dict(model)}
    return tokweb.Tokenizer.from_str(json.dumps({"version": "1.0", "model": model, **stages}))


def byte_level(**changes):
    return bpe([*ALPHABET, "ab", "bc"], ["a b"], **{"pre_tokenizer": BYTE_LEVEL} | changes)


def byte_fallback(tokens, merges, **changes):
    options = {"model": {"byte_fallback": True, "unk_token": "<unk>"}, "normalizer": ESCAPE_SPACES}
    return bpe(["<unk>", *BYTE_TOKENS, *tokens], merges, **options | changes)


def through_gguf(tokenizer, **options):
    return tokweb.load(gguf.write(tokenizer.spec, **options))


@pytest.mark.parametrize(
    ("name", "kind", "pre"),
    [
        ("gpt2", "gpt2", "gpt-2"),
        ("llama3_1", "gpt2", "llama-bpe"),
        ("llama2", "llama", "default"),
    ],
)
def test_real_tokenizers_keep_their_ids(name, kind, pre):
    path = real_files.tokenizer_json(name)
    data = gguf.write(tokweb.load(path).spec)
    settings = Settings.read(io.BytesIO(data), name)
    assert (settings.text("model", ""), settings.text("pre", "")) == (kind, pre)
    ours, reference = tokweb.load(data), tokenizers.Tokenizer.from_file(str(path))
    for text in binary_files.samples():
        ids = reference.encode(text).ids
        assert ours.encode(text).ids == ids, text[:200]
        assert ours.decode(ids) == reference.decode(ids), text[:200]


@pytest.mark.parametrize(
    ("name", "caveat", "text", "ids"),
    [
        ("bert-base-uncased", "Hangul", "한국 नमस्ते", [101, 1469, 29991, 100, 102]),
        ("t5-small", "charsmap", "ggggg", [3, 122, 4102, 4102, 1]),
        (
            "gptoss",
            "gpt-4o.*combining marks",
            "नमस्ते दुनिया",
            [998, 1637, 1496, 4385, 628, 2630, 11225, 3800, 519],
        ),
        ("deepseek_v3", 'deepseek-v3.*"~"', "~/", [96, 17]),
    ],
    ids=["bert", "t5", "gpt-oss", "deepseek"],
)
def test_what_llama_cpp_treats_otherwise_is_warned_of_and_read_its_way(name, caveat, text, ids):
    """The ids are llama.cpp's, from build 9222."""
    path = real_files.tokenizer_json(name)
    with pytest.warns(UserWarning, match=caveat):
        ours = through_gguf(tokweb.load(path))
    reference = tokenizers.Tokenizer.from_file(str(path))
    assert ours.encode(text).ids == ids != reference.encode(text).ids
    english = texts.english()[:3000]
    assert ours.encode(english).ids == reference.encode(english).ids


@pytest.mark.parametrize("pre", ["gpt-4o", "deepseek-v3", "kimi-k2", "smollm"])
def test_what_was_read_from_gguf_is_written_again_with_no_warning(tmp_path, pre):
    settings = {"model": "gpt2", "pre": pre, "tokens": [*ALPHABET[1:], "ab"], "merges": ["a b"]}
    tokweb.write_gguf(tokweb.load(make_gguf(tmp_path / "a.gguf", **settings)), tmp_path / "b.gguf")
    assert gguf_settings(tmp_path / "b.gguf").items() >= settings.items()


def test_the_gguf_package_reads_every_field(tmp_path):
    tokenizer = byte_fallback(
        ["a", "b", "▁", "aa", "▁a", "▁aa", "", "[PAD263]", "<s>"],
        ["▁ a", "a a", "▁a a", "▁ aa"],
        post_processor={"type": "BertProcessing", "cls": ["<s>", 265], "sep": ["b", 258]},
    )
    tokenizer.add_special_tokens(["<s>"])
    tokenizer.add_tokens(["b"])
    tokweb.write_gguf(tokenizer, tmp_path / "t.gguf")
    settings = gguf_settings(tmp_path / "t.gguf")
    assert settings.pop("scores")[260:263] == [-1, 0, -2]
    named = ["a", "b", "▁", "aa", "▁a", "▁aa", "[PAD263]_", "[PAD263]", "<s>"]
    assert settings == {
        "model": "llama",
        "pre": "default",
        "tokens": ["<unk>", *BYTE_TOKENS, *named],
        "token_type": [2] + [6] * 256 + [1, 4, 1, 1, 1, 1, 5, 1, 3],
        "merges": ["▁ a", "a a", "▁a a", "▁ aa"],
        "add_space_prefix": False,
        "add_bos_token": True,
        "add_eos_token": True,
        "unknown_token_id": 0,
        "bos_token_id": 265,
        "eos_token_id": 258,
        "cls_token_id": 265,
        "seperator_token_id": 258,
    }


def test_a_unigram_model_keeps_its_own_scores(tmp_path):
    data = trained_model(model_type="unigram", normalization_rule_name="identity", pad_id=3)
    reference = sentencepiece.SentencePieceProcessor(model_proto=data)
    with pytest.warns(UserWarning, match="64 bits"):
        tokweb.write_gguf(tokweb.load(data), tmp_path / "t.gguf")
    settings, ids = gguf_settings(tmp_path / "t.gguf"), list(range(len(reference)))
    assert settings["model"] == "t5"
    assert settings["tokens"] == reference.id_to_piece(ids)
    assert settings["scores"] == reference.get_score(ids)
    assert settings["token_type"][:5] == [2, 3, 3, 3, 1]
    assert settings["padding_token_id"] == 3
    assert settings["add_space_prefix"] is settings["remove_extra_whitespaces"] is True


def test_wordpiece_is_written_in_llama_cpps_spelling(tmp_path):
    reference = tokenizers.BertWordPieceTokenizer(
        {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "a": 3, "##b": 4}
    )
    with pytest.warns(UserWarning, match="over 100 characters"):
        tokweb.write_gguf(tokweb.Tokenizer.from_str(reference.to_str()), tmp_path / "t.gguf")
    settings = gguf_settings(tmp_path / "t.gguf")
    assert settings["tokens"] == ["[UNK]", "[CLS]", "[SEP]", "▁a", "b"]
    assert (settings["bos_token_id"], settings["seperator_token_id"]) == (1, 2)


def test_a_sentencepiece_bpe_keeps_its_ids():
    data = trained_model(
        model_type="bpe",
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        allow_whitespace_only_pieces=True,
        byte_fallback=True,
    )
    ours = through_gguf(tokweb.load(data))
    ours.encode_special_tokens = True
    reference = sentencepiece.SentencePieceProcessor(model_proto=data)
    for text in binary_files.samples(size=2000):
        assert ours.encode(text).ids == reference.encode(text)


def test_cl100k_is_written_under_the_llama_3_rule():
    lines = binary_files.rank_file("cl100k_base").read_bytes().splitlines(keepends=True)
    original = tokweb.load(b"".join(lines[:5000]), split="cl100k")
    ours = through_gguf(original)
    for text in [*binary_files.samples(), "a \n  "]:
        assert ours.encode(text).ids == original.encode(text).ids
    indented = b"".join(lines[:5000]) + binary_files.rank_lines({b"\n ": 5000})
    with pytest.raises(SaveError, match=r"no tokenizer\.ggml\.pre rule"):
        through_gguf(tokweb.load(indented, split="cl100k"))


@pytest.mark.slow
def test_random_merge_lists_are_refused_or_keep_their_ids():
    rng = random.Random(7)
    written = 0
    for _ in range(300):
        tokens, merges = ["a", "b", "▁"], []
        for _ in range(rng.randint(2, 9)):
            pair = rng.choices(tokens, k=2)
            merges.insert(rng.choice([len(merges)] * 3 + [0]), pair)
            tokens = list(dict.fromkeys([*tokens, "".join(pair)]))
        original = byte_fallback(tokens, merges)
        try:
            ours = through_gguf(original)
        except SaveError:
            continue
        written += 1
        for _ in range(20):
            text = "".join(rng.choices(tokens, k=4))
            assert ours.encode(text).ids == original.encode(text).ids, (merges, text)
    assert 100 < written < 300


def changed(tokenizer, **changes):
    return tokweb.Tokenizer(replace(tokenizer.spec, **changes))


TWO_BEFORE = spec.Template((spec.TokenSlot("x", (1, 2), ("a", "b")), spec.TextSlot(0)), ())
REFUSALS = {
    "no normalizer NFC": lambda: byte_level(normalizer={"type": "NFC"}),
    "no normalizer Lowercase": lambda: changed(byte_level(), lowercase=True),
    "no add_prefix_space": lambda: byte_level(
        pre_tokenizer=BYTE_LEVEL | {"add_prefix_space": True}
    ),
    "no tokenizer.ggml.pre rule": lambda: byte_level(
        pre_tokenizer=BYTE_LEVEL | {"use_regex": False}
    ),
    'ignore_merges, which changes "bc"': lambda: byte_level(model={"ignore_merges": True}),
    "no end_of_word_suffix": lambda: byte_level(model={"end_of_word_suffix": "</w>"}),
    'no lstrip, which "<m>"': lambda: changed(
        byte_level(), added_tokens=(spec.Added("<m>", lstrip=True),)
    ),
    "at most one token before": lambda: changed(byte_level(), post_processors=(TWO_BEFORE,)),
    "needs byte_fallback": lambda: bpe(["a", "b", "ab"], ["a b"], normalizer=ESCAPE_SPACES),
    'no merge joins "a" and "b"': lambda: byte_fallback(["a", "b", "ab"], []),
    "no pre-tokenizer Whitespace": lambda: byte_fallback(
        ["a"], [], pre_tokenizer={"type": "Whitespace"}
    ),
    "holds a NUL": lambda: byte_fallback(["\0"], []),
    "has no charsmap": lambda: tokweb.load(trained_model(model_type="bpe")),
    'user-defined symbol "he"': lambda: tokweb.load(
        trained_model(model_type="unigram", user_defined_symbols=("he",))
    ),
    '"##▁a" would be taken for the start of a word': lambda: tokweb.Tokenizer.from_str(
        tokenizers.BertWordPieceTokenizer({"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "##▁a": 3}).to_str()
    ),
    "lowercases and strips accents": lambda: tokweb.load(
        real_files.tokenizer_json("bert-base-cased")
    ),
}


@pytest.mark.parametrize("part", REFUSALS)
def test_what_gguf_cannot_say_is_refused_by_name_unless_lossy(tmp_path, part):
    tokenizer = REFUSALS[part]()
    with pytest.raises(SaveError, match=f"{part}.*lossy=True"):
        tokweb.write_gguf(tokenizer, tmp_path / "t.gguf")
    assert not list(tmp_path.iterdir())
    assert through_gguf(tokenizer, lossy=True).get_vocab_size() == tokenizer.get_vocab_size()


@pytest.mark.parametrize("scheme", ["first", "always"])
def test_metaspace_as_transformers_saves_llama_2_is_written_with_a_warning(scheme):
    stage = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme, "split": False}
    tokenizer = byte_fallback(["a", "▁", "▁a"], ["▁ a"], normalizer=None, pre_tokenizer=stage)
    with pytest.warns(UserWarning, match="starts with a space"):
        ours = through_gguf(tokenizer)
    assert ours.encode("a  a").ids == tokenizer.encode("a  a").ids
    assert ours.encode(" a<unk>a").tokens == ["▁", "▁a", "<unk>", "▁a"]


def test_the_nearest_thing_to_flan_t5_differs_only_as_the_refusal_says():
    path = real_files.tokenizer_json("flan-t5-small")
    tokenizer, reference = tokweb.load(path), tokenizers.Tokenizer.from_file(str(path))
    with pytest.raises(SaveError, match=r"tokenizer: llama\.cpp drops a trailing space[^;]*$"):
        through_gguf(tokenizer)
    ours = through_gguf(tokenizer, lossy=True)
    assert ours.encode(" Ａ  ﬁne\nday ").ids == reference.encode(" Ａ  ﬁne\nday").ids


@pytest.mark.filterwarnings("ignore:.*dropout")
@pytest.mark.slow
def test_any_pipeline_is_written_readably_or_refused():
    rng = random.Random(11)
    written = 0
    for _ in range(400):
        try:
            source = read_tokenizer_json(json.dumps(random_pipelines.document(rng)))
            data = gguf.write(source, lossy=True)
        except (tokweb.LoadError, SaveError):
            continue
        written += 1
        assert tokweb.load(data).get_vocab_size() == max(gguf.token_types(source)) + 1
    assert written > 150


def test_some_tokenizers_have_no_nearest_thing():
    words = spec.Spec(spec.WordLevel({"a": 0}))
    with pytest.raises(SaveError, match="no WordLevel"):
        gguf.write(words, lossy=True)
    sparse = spec.Spec(spec.Bpe({"a": 4_000_000_000}, spec.Merges()))
    with pytest.raises(SaveError, match="4,000,000,001 ids is past the limit"):
        gguf.write(sparse, lossy=True)


def test_stored_padding_is_warned_of_and_names_the_pad_id():
    tokenizer = byte_level()
    tokenizer.enable_padding(pad_id=97, pad_token="a")
    with pytest.warns(UserWarning, match="padding and truncation are not stored"):
        assert through_gguf(tokenizer).special["pad"].id == 97
    assert through_gguf(tokenizer, lossy=True).padding is None


def test_token_types_name_every_kind():
    pieces = [("a", -1), ("<s>", 0, 3), ("<x>", 0, 4), ("zzz", 0, 5)]
    pieces += [(token, 0, 6) for token in BYTE_TOKENS]
    expected = ["unknown", "normal", "control", "user-defined", "unused"] + ["byte"] * 256
    for model_type in (1, 2):
        data = binary_files.model_of(pieces, model_type, trainer=binary_files.field(35, 1))
        assert gguf.token_types(tokweb.load(data).spec) == dict(enumerate(expected))
