import contextlib
import io
import json
import struct
import tracemalloc
from functools import cache
from pathlib import Path

import numpy
import pytest
import sentencepiece
import tokenizers

import tokweb
from tests.support import binary_files, real_files, texts
from tests.support.binary_files import make_gguf
from tokweb.conformance.oracle import Oracle
from tokweb.errors import SaveError
from tokweb.formats import gguf
from tokweb.formats.gguf.pre_rules import RULES
from tokweb.pipeline.byte_alphabet import ALPHABET, spell
from tokweb.pipeline.models import build_model
from tokweb.pipeline.pipeline import Pipeline

VECTORS = Path(__file__).resolve().parents[3] / "shared" / "cases" / "gguf"
BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]

GPT2 = {"model": "gpt2", "pre": "gpt-2", "tokens": [*ALPHABET, "ab", "bc"], "merges": ["a b"]}
LLAMA = {
    "model": "llama",
    "tokens": ["<unk>", "<s>", "</s>", "▁", "a", "b", "ab", "▁a", "<x>", *BYTE_TOKENS],
    "scores": [0.0] * 6 + [-2.0, -1.0] + [0.0] * 257,
    "token_type": [2, 3, 3, 1, 1, 1, 1, 1, 4] + [6] * 256,
}
BERT = {
    "model": "bert",
    "tokens": ["[UNK]", "[CLS]", "[SEP]", "▁cafe", "s", "▁!", "▁Café"],
    "token_type": [3, 3, 3, 1, 1, 1, 1],
    "unknown_token_id": 0,
    "bos_token_id": 1,
    "seperator_token_id": 2,
}
T5 = {
    "model": "t5",
    "tokens": ["<pad>", "</s>", "<unk>", "▁", "a", "b", "▁ab"],
    "scores": [0.0, 0.0, 0.0, -1.0, -2.0, -2.0, -4.5],
    "token_type": [3, 3, 2, 1, 1, 1, 1],
    "add_space_prefix": True,
}


@pytest.fixture
def load(tmp_path):
    return lambda base, **changes: tokweb.load(make_gguf(tmp_path / "t.gguf", **base | changes))


def llama_cpps_vectors(name):
    path = VECTORS / f"ggml-vocab-{name}.gguf"
    inputs = Path(f"{path}.inp").read_bytes().decode().split("\n__ggml_vocab_test__\n")[:-1]
    outputs = [[*map(int, line.split())] for line in Path(f"{path}.out").read_text().splitlines()]
    return path, inputs, outputs


def own_vectors(name, path):
    """A file laid out as llama.cpp's converter does it, and the ids of the model's own library."""
    inputs = [*texts.english()[:6000].splitlines(True), "", "  ", "\t\n", "Füße ½ 🦙.cpp 海鸥"]
    if name == "llama-spm":
        as_llama = {"normalization_rule_name": "identity", "remove_extra_whitespaces": False}
        data = binary_files.trained_model(model_type="bpe", byte_fallback=True, **as_llama)
        model = sentencepiece.SentencePieceProcessor(model_proto=data)
        ids = range(len(model))
        kinds = {2: model.is_unknown, 3: model.is_control, 6: model.is_byte}
        settings = {
            "model": "llama",
            "tokens": [model.id_to_piece(id) for id in ids],
            "scores": [model.get_score(id) for id in ids],
            "token_type": [next((k for k in kinds if kinds[k](id)), 1) for id in ids],
        }
        return make_gguf(path, **settings), inputs, model.encode(inputs)
    source = real_files.tokenizer_json("gpt2" if name == "gpt-2" else "bert-base-uncased")
    model = json.loads(source.read_bytes())["model"]
    tokens = sorted(model["vocab"], key=model["vocab"].get)
    if name == "gpt-2":
        settings = GPT2 | {"tokens": tokens, "merges": model["merges"]}
    else:
        marked = [t if t[0] + t[-1] == "[]" else f"▁{t}".removeprefix("▁##") for t in tokens]
        types = [3 if token[0] + token[-1] == "[]" else 1 for token in tokens]
        settings = {"model": "bert", "tokens": marked, "token_type": types}
    encodings = tokenizers.Tokenizer.from_file(str(source)).encode_batch(
        inputs, add_special_tokens=False
    )
    return make_gguf(path, **settings), inputs, [encoding.ids for encoding in encodings]


@pytest.mark.parametrize("name", ["gpt-2", "llama-spm", "bert-bge"])
@pytest.mark.slow
def test_a_whole_vocabulary_gives_its_vectors(name, tmp_path):
    """Those of llama.cpp where they are at hand, and else our own."""
    at_hand = VECTORS.is_dir()
    path, inputs, outputs = (
        llama_cpps_vectors(name) if at_hand else own_vectors(name, tmp_path / "t.gguf")
    )
    assert len(inputs) > 40
    loaded = tokweb.load(path)
    converted = tokweb.Tokenizer.from_str(loaded.to_str())
    for text, ids in zip(inputs, outputs, strict=True):
        for ours in (loaded, converted):
            assert ours.encode(text, add_special_tokens=False).ids == ids, text


PROBE = "He's camelCase 12345,\n\n  (x=`b`)/\n海。e\u0301 'S\n "
# What llama.cpp (build 9222) makes of PROBE.
PIECES = {
    "gpt-2": "He|'s| camelCase| 12345|,|\n\n | (|x|=`|b|`)/|\n|海|。|e|\u0301| '|S|\n ",
    "llama-bpe": "He|'s| camelCase| |123|45|,\n\n| | (|x|=`|b|`)/\n|海|。e|\u0301| '|S|\n| ",
    "qwen2": "He|'s| camelCase| |1|2|3|4|5|,\n\n| | (|x|=`|b|`)/\n|海|。e|\u0301| '|S|\n| ",
    "qwen35": "He|'s| camelCase| |1|2|3|4|5|,\n\n| | (|x|=`|b|`)/\n|海|。e\u0301| '|S|\n| ",
    "smollm": "He|'s| camelCase| |1|2|3|4|5|,|\n\n | (|x|=`|b|`)/|\n|海|。|e|\u0301| '|S|\n ",
    "gpt-4o": "He's| camel|Case| |123|45|,\n\n| | (|x|=`|b|`)/\n|海|。e|\u0301| '|S|\n| ",
    "tekken": "He|'s| camel|Case| |1|2|3|4|5|,\n\n| | (|x|=`|b|`)/\n|海|。e|\u0301| '|S|\n| ",
    "deepseek-v3": "He|'s| camelCase| |123|45|,\n\n| | (|x|=`|b|`)/\n|海|。|e\u0301| '|S|\n| ",
    "deepseek-llm": "He|'|s| camelCase| |12345|,|\n|\n| | (|x|=`|b|`)/|\n|海|。|e|\u0301| '|S|\n| ",
    "deepseek-coder": (
        "He|'|s| camelCase| |1|2|3|4|5|,|\n|\n| | (|x|=`|b|`|)/|\n|海|。|e|\u0301| '|S|\n| "
    ),
    "falcon": "He|'|s| camelCase| |123|45|,|\n\n  |(|x|=`|b|`)/|\n|海|。|e|\u0301| |'|S|\n ",
    "bloom": "He's| camelCase| 12345|,\n\n  (|x=`b`|)|/|\n|海|。|e\u0301| 'S|\n ",
    "viking": "He's| camelCase| |1|2|3|4|5|,\n\n  (|x=`b`|)|/|\n|海|。|e\u0301| 'S|\n ",
    "bailingmoe": "He|'s| camelCase| |1|2|3|4|5|,\n\n| | (|x|=`|b|`)/\n|海|。e|\u0301| '|S|\n| ",
    "seed-coder": "He|'s| camelCase| |1|2|3|4|5|,|\n\n| | (|x|=`|b|`)/|\n|海|。e|\u0301| '|S|\n| ",
    "default": "He|'|s| camelCase| |123|45|,|\n\n  |(|x|=|`|b|`|)/|\n|海|。|e|\u0301| |'|S|\n ",
    "jais-2": ("He|'s| camelCase| |123|45|,\n\n| | (|x|=`|b|`)/\n|海|。e|\u0301| '|S|\n| "),
    "exaone-moe": ("He|'s| camelCase| |1|2|3|4|5|,\n|\n| | (|x|=`|b|`)/\n|海|。e\u0301| '|S|\n| "),
    "chameleon": (
        "He|'|s| camelCase| |1|2|3|4|5|,|\n|\n|  |(|x|=|`|b|`|)|/|\n|海|。|e|\u0301| |'|S|\n| "
    ),
    "afmoe": ("He|'s| camelCase| |12|345|,\n\n| | (|x|=`|b|`)/\n|海|。|e\u0301| '|S|\n| "),
    "kimi-k2": ("He's| camelCase| |123|45|,\n\n| | (|x|=`|b|`)/\n|海|。e|\u0301| '|S|\n| "),
    "tiny_aya": ("He's| camelCase| |12|345|,\n\n| | (|x|=`|b|`)/\n|海|。e\u0301| '|S|\n| "),
    "youtu": ("He's| camelCase| |1|2|3|4|5|,\n\n| | (|x|=`|b|`)/\n|海|。|e\u0301| '|S|\n| "),
}


# And where it does not cut as the model's own pattern does.
APPROXIMATED = [
    ("gpt-4o", "नमस|्त|े| aÉb"),
    ("tekken", "น|้ำ| aÉb"),
    ("kimi-k2", "नमस|्त|े| 々|中"),
    ("youtu", "नमस्ते| aB"),
    ("tiny_aya", "a| | |1|234"),
    ("afmoe", "a| | |1| |~|/"),
    ("deepseek-v3", "~|/a| |~|5| |\U0001fae9"),
    ("deepseek-llm", "中|\u3000|。|\u3000|中"),
    ("deepseek-coder", "中|\u3000\u3000|1"),
    ("superbpe", "١٢٣٤| |1|234"),
    ("pixtral", "aB| |123|4"),
]


@cache
def whole_piece_vocabulary(probe):
    """Any short part of `probe` merges into one token, so the tokens are the rule's pieces."""
    text = spell(probe)
    parts = sorted({text[at : at + n] for at in range(len(text) - 1) for n in range(2, 19)})
    merges = [f"{part[:cut]} {part[cut:]}" for part in parts for cut in range(1, len(part))]
    return {"model": "gpt2", "tokens": [*ALPHABET, *parts], "merges": merges}


@pytest.mark.parametrize(("pre", "pieces"), [*PIECES.items(), *APPROXIMATED], ids=lambda v: v[:12])
def test_pre_rules_cut_where_llama_cpp_does(load, pre, pieces):
    probe = pieces.replace("|", "")
    ours = load(whole_piece_vocabulary(probe), pre=pre, add_bos_token=False)
    ids = ours.encode(probe).ids
    assert "|".join(ours.decode([id]) for id in ids) == pieces
    assert tokenizers.Tokenizer.from_str(ours.to_str()).encode(probe).ids == ids


def test_no_merge_crosses_a_byte_that_has_no_token(load):
    ours = load(GPT2, tokens=[*ALPHABET[1:], ".."], merges=[". ."])
    assert ours.encode("..\0.\0.").tokens == ["..", ".", "."]
    assert tokenizers.Tokenizer.from_str(ours.to_str()).encode(".\0.").tokens == [".", "."]


def test_kimi_k2_without_merges_gives_bytes_and_a_warning(load):
    settings = {"model": "gpt2", "tokens": GPT2["tokens"]}
    with pytest.warns(UserWarning, match="merges is missing"):
        assert load(settings, pre="kimi-k2").encode("ab").ids == [97, 98]
    with pytest.raises(tokweb.LoadError, match="merges is missing"):
        load(settings, pre="gpt-2")


@pytest.mark.slow
def test_every_rule_loses_no_text(load):
    for pre in {rule: pre for pre, rule in RULES.items() if rule.spelling == "bytes"}.values():
        ours, text = load(GPT2, pre=pre, add_bos_token=False), "He's 12345 海。\n\n (é)  "
        assert ours.decode(ours.encode(text).ids) == text, pre


def test_a_missing_rule_is_warned_of(load):
    settings = {key: value for key, value in GPT2.items() if key != "pre"}
    with pytest.warns(UserWarning, match="pre is missing, so text is split by .* default rule"):
        assert load(settings).encode("ab").tokens == ["ab"]


MARKED = {
    "model": "gpt2",
    "tokens": ["<bos>", "</s>", "<|tool_response>", *"▁ab\n", "▁a", "ab", "\n\n", *BYTE_TOKENS],
    "merges": ["▁ a", "a b", "\n \n"],
    "bos_token_id": 0,
}


@pytest.mark.filterwarnings("error")
def test_gemma_4_merges_marked_text_and_always_adds_bos(load):
    ours = load(MARKED, model="gemma4", add_bos_token=False)
    encoding = ours.encode("ab ab\n\né")
    assert encoding.tokens == ["<bos>", "ab", "▁a", "b", "\n\n", "<0xC3>", "<0xA9>"]
    assert ours.decode(encoding.ids[1:]) == "ab ab\n\né"
    assert ours.encode("</s>").tokens[1] == "<0x3C>"
    assert tokweb.Tokenizer.from_str(ours.to_str()).encode("ab ab\n\né").ids == encoding.ids


def test_gemma_4_looks_a_run_of_line_breaks_up_whole(load):
    settings = {"tokens": ["<bos>", "\n", "\n\n", "\n\n\n", "a"], "merges": ["\n \n"]}
    ours = load(settings, model="gemma4", bos_token_id=0)
    assert ours.encode("a\n\n\na").ids == [0, 4, 3, 4]
    assert list(ours.spec.provenance.corners) == ["line breaks"]


def test_mmbert_marks_the_start_of_every_line(load):
    ours = load(MARKED, pre="mmbert")
    assert ours.encode("a\n\nb a").tokens == ["▁a", "\n\n", "▁", "b", "▁a"]


def test_plain_text_rules_drop_or_tidy_whitespace(load):
    plain = {"model": "gpt2", "tokens": ["?", " ", "a", "b", "A", "ab"], "merges": ["a b"]}
    assert load(plain, model="whitespace", pre="whitespace").encode("ab \nAb").ids == [5, 4, 3]
    assert load(plain, pre="soprano", unknown_token_id=0).encode("Ab \n!").ids == [5, 1, 0]


def test_rwkv_takes_the_longest_token_at_each_place(load):
    strings = [*(bytes([byte]) for byte in range(256)), b"ab", b"abc", b"cd", b"\n\\\xc3"]
    ours = load({"model": "rwkv", "tokens": [repr(string)[2:-1] for string in strings]})
    ids = ours.encode("abcd\n\\é").ids
    assert (ids, ours.decode(ids)) == ([257, ord("d"), 259, 0xA9], "abcd\n\\é")


def test_the_llama_3_rule_adds_bos_and_looks_up_whole_words(load):
    assert load(GPT2, bos_token_id=0).encode("bc").ids == [98, 99]
    assert load(GPT2, bos_token_id=0, pre="llama-bpe").encode("bc").ids == [0, 257]


def test_a_repeated_merge_keeps_its_first_rank(load):
    assert load(GPT2, merges=["a b", "b c", "a b"]).encode("abc").tokens == ["ab", "c"]


def test_an_end_of_text_marker_is_special_whatever_its_type(load):
    ours = load(GPT2, tokens=[*GPT2["tokens"], "<|endoftext|>"])
    assert ours.encode("a<|endoftext|>").ids == [97, 258]
    assert ours.decode([97, 258]) == "a"


def test_harmonys_markers_are_kept_in_decoded_text(load):
    markers = ["<|start|>", "<|message|>", "<|end|>", "<|return|>", "<|call|>"]
    ours = load(GPT2, tokens=[*GPT2["tokens"], *markers], token_type=[1] * 258 + [3] * 5)
    ids = ours.encode("<|start|>a<|message|>b<|end|><|call|><|return|>").ids
    assert ours.decode(ids) == "<|start|>a<|message|>b<|end|>"
    # Without Harmony's other ends, as in Phi-3, it ends the answer.
    assert load(GPT2, tokens=[*GPT2["tokens"], "<|end|>"]).decode([97, 258]) == "a"


def test_a_fill_in_marker_is_matched_whole_unless_a_key_names_another(load):
    settings = GPT2 | {"tokens": [*GPT2["tokens"], "<PRE>"]}
    assert load(settings).encode("<PRE>").ids == [258]
    assert len(load(settings, fim_pre_token_id=0).encode("<PRE>").ids) == 5


def test_user_defined_tokens_are_plain_text(load):
    ours = load(GPT2, tokens=[*GPT2["tokens"], "é é"], token_type=[1] * 258 + [4])
    assert ours.encode("aé é").ids == [97, 258]
    assert ours.decode([97, 258]) == "aé é"


def test_no_role_is_invented(load):
    assert dict(load(GPT2, padding_token_id=2**32 - 1).special) == {}


def test_llama_merges_by_score_and_falls_back_to_bytes(load):
    ours = load(LLAMA)
    encoding = ours.encode("abab é<x>a")
    assert encoding.tokens == ["<s>", "▁a", "b", "ab", "▁", "<0xC3>", "<0xA9>", "<x>", "▁a"]
    assert ours.decode(encoding.ids) == "abab é<x> a"
    assert [ours.special[role].id for role in ("unk", "bos", "eos")] == [0, 1, 2]


def test_llama_follows_its_flags(load):
    ours = load(LLAMA, add_space_prefix=False, add_bos_token=False, add_eos_token=True)
    assert ours.encode("ab a").tokens == ["ab", "▁a", "</s>"]
    ignored = load(LLAMA | {"metaspace.prepend_scheme": "first"})
    assert ignored.encode(" a<x>a").tokens == ["<s>", "▁", "▁a", "<x>", "▁a"]


def test_phi_3_tokens_swallow_the_whitespace_after_them(load):
    ours = load(LLAMA, name="Phi-3 Mini")
    assert ours.encode("<x>\n a").ids == [1, 8, 7]
    assert ours.encode("<x>\u3000").tokens == ["<s>", "<x>", "▁", "<0xE3>", "<0x80>", "<0x80>"]
    with pytest.raises(SaveError) as refusal:
        ours.to_str()
    assert refusal.value.remedy == "lossy"


def test_bert_is_read_as_wordpiece(load):
    ours = load(BERT)
    assert ours.encode("Cafés! x").tokens == ["[CLS]", "cafe", "##s", "!", "[UNK]", "[SEP]"]
    assert ours.encode("!", "!").type_ids == [0, 0, 0, 1, 1]
    assert load(BERT | {"normalizer.lowercase": False}).encode("Café").ids == [1, 6, 2]


def test_bert_keeps_the_first_part_of_each_character_as_llama_cpp_does(load):
    tokens = ["[UNK]", "[CLS]", "[SEP]", "▁e", "\u0301", "▁ᄒ", "ᄀ", "▁a", "▁b", "▁\u2e4e", "b"]
    ours = load(BERT, tokens=tokens, token_type=[3] * 3 + [1] * 8)
    text = "É e\u0301 한국 a\x0bb a\u2e4eb a\u0890b"
    encoding = ours.encode(text, add_special_tokens=False)
    assert encoding.ids == [3, 3, 4, 5, 6, 7, 8, 7, 9, 8, 7, 10]
    assert encoding.offsets[:5] == [(0, 1), (2, 3), (3, 4), (5, 6), (6, 7)]


@pytest.mark.parametrize("lowercase", [True, False])
def test_berts_stages_are_saved_exactly_and_have_exact_shortcuts(load, lowercase):
    ours = load(BERT | {"normalizer.lowercase": lowercase, "normalizer.strip_accents": True})
    saved = tokenizers.Tokenizer.from_str(ours.to_str())
    plain = Pipeline(ours.spec, build_model(ours.spec.model))
    samples = [text for text in texts.hard_strings(400, seed=3) if "[" not in text]
    for text in [*samples, ", ".join(samples).replace("<", "")]:
        words = saved.pre_tokenizer.pre_tokenize_str(saved.normalizer.normalize_str(text))
        assert plain.words(text, False) == [word for word, _ in words], ascii(text)
        assert ours.pipeline.offsets(text, False) == plain.offsets(text, False), ascii(text)
        assert ours.encode(text).ids == saved.encode(text).ids, ascii(text)


def with_added(*contents):
    return GPT2 | {
        "tokens": [*GPT2["tokens"], *contents],
        "token_type": [1] * 258 + [4] * len(contents),
    }


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        (LLAMA, []),
        (GPT2, ["new characters"]),
        (GPT2 | {"pre": "qwen2"}, ["new characters", "long s"]),
        (GPT2 | {"pre": "mellum2"}, ["newer than the reference", "new characters"]),
        (with_added("xy", "yzz"), ["new characters", "overlapping tokens"]),
        (with_added("xxy", "yz", "  ", "   "), ["new characters"]),
        (with_added("  ") | {"name": "phi3"}, ["new characters", "stripped tokens"]),
        (
            GPT2 | {"tokens": [*GPT2["tokens"], "<PAD>", "[PAD]"]},
            ["new characters", "fill-in markers"],
        ),
        (BERT, ["new characters", "typed marker"]),
        (T5, ["only spaces"]),
        (T5 | {"remove_extra_whitespaces": True}, ["typed marker"]),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_a_file_names_the_corners_that_it_has(load, settings, names):
    assert list(load(settings).spec.provenance.corners) == names


def test_vectors_leave_out_the_texts_in_a_corner(load):
    oracle = Oracle(load(with_added("xy", "yzz"), pre="qwen2"))
    assert [oracle.ids(text) for text in ("xyzz", "a'ſ", " \u1c89")] == [None] * 3
    assert oracle.ids("xyz") == [258, 122]


def test_t5_finds_the_best_path_and_fuses_unknowns(load):
    assert load(T5).encode("ab  bxy").ids == [6, 3, 3, 5, 2, 1]
    assert load(T5, remove_extra_whitespaces=True).encode(" ab  b ").ids == [6, 3, 5, 1]


def test_t5_with_a_real_charsmap_equals_sentencepiece(load):
    path = binary_files.real_model("t5-small")
    reference = sentencepiece.SentencePieceProcessor(str(path))
    ids = list(range(len(reference)))
    ours = load(
        T5,
        tokens=reference.id_to_piece(ids),
        scores=reference.get_score(ids),
        token_type=[3, 3, 2] + [1] * (len(ids) - 3),
        remove_extra_whitespaces=True,
        precompiled_charsmap=tokweb.load(path).spec.normalizers[0].charsmap,
    )
    for text in ["  Ｈello\r\n ﬁne  cafe\u0301 ½ ", "Привет, 海鸥!", "\x01a\u200bb"]:
        assert ours.encode(text).ids == reference.encode(text, add_eos=True)


class Trickle(io.BytesIO):
    """Gives fewer bytes than asked for, as a raw stream may."""

    def read(self, size):
        return super().read(min(size, 7))


def test_nothing_after_the_metadata_is_read(tmp_path):
    extra = {"other.nested": [[1, 2], [3]], "other.words": ["x" * 50, ""]}
    path = make_gguf(tmp_path / "t.gguf", tensor=numpy.zeros(10**5, "f"), extra=extra, **GPT2)
    data = path.read_bytes()
    for stream in (io.BytesIO(data), Trickle(data)):
        assert len(gguf.read(stream, "t.gguf").model.vocab) == 258
        assert stream.tell() == data.index(b"weights") - 8


def test_a_five_gigabyte_model_loads(tmp_path):
    path = make_gguf(tmp_path / "large.gguf", **LLAMA)
    with path.open("r+b") as file:
        file.truncate(5 * 10**9)
    assert tokweb.load(path).encode("a").ids == [1, 7]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "no tokenizer in it"),
        (GPT2 | {"model": "plamo2"}, 'model is "plamo2", which is not supported'),
        (GPT2 | {"model": "rwkv"}, "lacks some bytes"),
        (GPT2 | {"metaspace.prepend_scheme": "always"}, "not supported with the rule gpt-2"),
        (GPT2 | {"pre": "novel"}, 'pre is "novel", a split rule that tokweb does not know'),
        ({"model": "gpt2"}, "tokens is missing"),
        (GPT2 | {"tokens": [1, 2]}, "tokens is not an array of strings"),
        (GPT2 | {"tokens": ["a", b"\xff"]}, r"tokens\[1\] is not UTF-8"),
        (GPT2 | {"tokens": ["a", "b", "a"]}, 'tokens has "a" 2 times'),
        (GPT2 | {"merges": ["a b", "a c"]}, r'merges\[1\]: .* "ac", which is not in the vocab'),
        (GPT2 | {"add_bos_token": True}, "bos_token_id is missing"),
        (GPT2 | {"add_bos_token": "yes"}, "add_bos_token is not a boolean"),
        (LLAMA | {"scores": [0.0]}, "scores has 1 entries for 265 tokens"),
        (T5 | {"scores": [float("inf")] * 7}, r"scores\[0\] is inf"),
        (T5 | {"precompiled_charsmap": b"\xff" * 9}, "charsmap is damaged"),
        (T5 | {"normalizer.nfkc": True}, "nfkc is set"),
        (BERT | {"unknown_token_id": 50}, "unknown_token_id is missing or outside"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_settings_are_refused_by_name(load, settings, cause):
    with pytest.raises(tokweb.LoadError, match=f"t.gguf.*{cause}"):
        load(settings)


def one_key(value):
    return b"GGUF" + struct.pack("<IQQQ", 3, 0, 1, 1) + b"k" + value


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"GGUF" + struct.pack("<IQQ", 1, 0, 0), "GGUF version 1"),
        (b"GGUF" + struct.pack(">IQQ", 3, 0, 0), "big-endian"),
        (b"GGUF" + struct.pack("<IQQ", 3, 0, 2**60), "limit of 256 MB"),
        (one_key(struct.pack("<I", 13)), "unknown value type 13"),
        (one_key(struct.pack("<IQ", 8, 2**28)), "limit of 256 MB"),
        (one_key(struct.pack("<IQ", 8, 2**27)), "cut off"),
        (one_key(struct.pack("<IIQ", 9, 6, 2**62)), "limit of 256 MB"),
        (one_key(struct.pack("<IIQ", 9, 6, 2**25)), "cut off"),
        (one_key(struct.pack("<IIQ", 9, 8, 2**24)), "cut off"),
        (one_key(struct.pack("<IIQQ", 9, 8, 1, 2**63)), "limit of 256 MB"),
        (one_key(struct.pack("<I", 9) + struct.pack("<IQ", 9, 1) * 2000), "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_header_is_refused_without_a_large_allocation(tmp_path, data, cause):
    (tmp_path / "bad.gguf").write_bytes(data)
    with (tmp_path / "bad.gguf").open("rb") as stream, contextlib.ExitStack() as cleanup:
        tracemalloc.start()
        cleanup.callback(tracemalloc.stop)
        with pytest.raises(tokweb.LoadError, match=f"bad.gguf.*{cause}"):
            gguf.read(stream, "bad.gguf")
        assert tracemalloc.get_traced_memory()[1] < 4 * 2**20


def test_a_file_cut_anywhere_in_its_metadata_is_refused_as_cut_off(tmp_path):
    data = make_gguf(tmp_path / "t.gguf", **T5).read_bytes().rstrip(b"\0")
    for size in range(len(data)):
        with pytest.raises(tokweb.LoadError, match="cut off"):
            gguf.read(io.BytesIO(data[:size]), "t.gguf")


@pytest.mark.filterwarnings("ignore:.*pre is missing")
@pytest.mark.parametrize("settings", [GPT2, LLAMA, BERT, T5], ids=lambda s: s["model"])
@pytest.mark.slow
def test_damage_gives_only_load_errors(tmp_path, settings):
    data = make_gguf(tmp_path / "t.gguf", **settings).read_bytes()
    loaded = 0
    for copy in binary_files.damaged(data, 700, seed=6):
        with contextlib.suppress(tokweb.LoadError):
            ours = tokweb.Tokenizer(gguf.read(io.BytesIO(copy), "t.gguf"))
            ours.decode(ours.encode("ab café").ids)
            loaded += 1
    assert 0 < loaded < 700
