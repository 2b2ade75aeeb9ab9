"""vocab.json with merges.txt, and vocab.txt, against the same models' tokenizer.json."""

import gzip
import json
import warnings

import pytest
import tokenizers

from tests.support import real_files, texts
from tests.support.checkpoints import write
from tests.support.reference import assert_same
from tests.support.small_files import added, pretty
from tokweb import AutoTokenizer, LoadError, load

TINY_BPE = {"vocab.json": b'{"a": 0, "1": 1, "11": 2, "<s>": 3}', "merges.txt": b"1 1\n"}
TINY_WORDPIECE = {"vocab.txt": b"[UNK]\n[CLS]\n[SEP]\nthe\n##s\n"}


def real(name, *filenames):
    return {filename: real_files.hub_file(name, filename).read_bytes() for filename in filenames}


def assert_equals_its_tokenizer_json(tok, name):
    reference = tokenizers.Tokenizer.from_file(str(real_files.tokenizer_json(name)))
    samples = [texts.english()[:2000], texts.code()[:2000], *texts.hard_strings(60, seed=2)]
    for text in [*samples, "a <mask> b<|endoftext|> [MASK]"]:
        assert_same(tok, reference, text, "Second text")


def test_gpt2():
    assert_equals_its_tokenizer_json(load(real("gpt2", "vocab.json", "merges.txt")), "gpt2")


def test_roberta_gets_its_template_from_the_models_config():
    files = real("roberta-base", "vocab.json", "merges.txt", "config.json")
    assert_equals_its_tokenizer_json(load(files), "roberta-base")


@pytest.mark.parametrize("name", ["bert-base-uncased", "bert-base-cased"])
def test_bert_is_lowercased_if_its_vocabulary_is(name):
    assert_equals_its_tokenizer_json(load(real(name, "vocab.txt")["vocab.txt"]), name)


def test_a_gzipped_vocabulary_brings_the_files_beside_it(tmp_path):
    files = {**TINY_WORDPIECE, **TINY_BPE, "tokenizer_config.json": b'{"do_lower_case": false}'}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
        (tmp_path / f"{name}.gz").write_bytes(gzip.compress(data))
    cased = tokenizers.BertWordPieceTokenizer(str(tmp_path / "vocab.txt"), lowercase=False)
    bpe = tokenizers.ByteLevelBPETokenizer(*(str(tmp_path / name) for name in TINY_BPE))
    for suffix in ("", ".gz"):
        assert load(tmp_path / f"vocab.txt{suffix}").encode("The").ids == cased.encode("The").ids
        for name in TINY_BPE:
            assert load(tmp_path / f"{name}{suffix}").encode("111").ids == bpe.encode("111").ids


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_encoding_line_end_and_name(encoding, newline):
    def saved(data):
        return (data.decode() + "\n").replace("\n", newline).encode(encoding)

    assert load(saved(TINY_WORDPIECE["vocab.txt"])).encode("Thes").ids == [1, 3, 4, 2]
    merges = b"#version: 0.2\n" + TINY_BPE["merges.txt"]
    tok = load({"v (1).json": saved(TINY_BPE["vocab.json"]), "m (1).txt": saved(merges)})
    assert tok.encode("a111").ids == [0, 2, 1]


def test_only_line_ends_end_a_line():
    assert load("[UNK]\na\u2028b\na\x0cb\nthe\n".encode()).encode("the").ids == [3]


def test_a_path_brings_its_partner_and_config_but_not_another_form(tmp_path):
    config = {"tokenizer_config.json": b'{"do_lower_case": false}', "tokenizer.json": b""}
    for name, data in (TINY_BPE | TINY_WORDPIECE | config).items():
        (tmp_path / name).write_bytes(data)
    assert load(tmp_path / "vocab.txt").encode("The").ids == [1, 0, 2]
    for name in TINY_BPE:
        assert load(tmp_path / name).encode("11").ids == [2]


def test_a_config_adds_tokens_and_a_bos():
    config = {"bos_token": "<s>", "add_bos_token": True, "added_tokens_decoder": {"4": added("x")}}
    assert load(TINY_BPE | {"tokenizer_config.json": pretty(config)}).encode("ax").ids == [3, 0, 4]
    assert load(TINY_BPE | {"added_tokens.json": b'{"y": 5, "x": 4}'}).encode("xy").ids == [4, 5]


def test_an_unknown_class_needs_a_split_rule():
    files = TINY_BPE | {"tokenizer_config.json": b'{"tokenizer_class": "CTRLTokenizer"}'}
    with pytest.raises(LoadError, match='do not say how "CTRLTokenizer" splits text'):
        load(files)
    assert load(files, split="digits").encode("a11").ids == [0, 1, 1]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"merges.txt": b"#version: 0.2\na b\n"}, "together with its vocab.json"),
        ({"vocab.json": b"{}", "README.md": b""}, "no merges.txt beside it"),
        (TINY_BPE | {"merges.txt": b"a 1\n"}, r'merges.txt: merges\[0\]: "a" \+ "1" makes "a1"'),
        (TINY_BPE | {"merges.txt": b"1 1\n1"}, r"merges\[1\]: expected two tokens"),
        (TINY_BPE | {"merges.txt": b"a a</w>\n"}, "not byte-level BPE"),
        (TINY_BPE | {"merges.txt": "▁ a\n".encode()}, "not byte-level BPE"),
        (TINY_BPE | {"merges.txt": b""}, "merges.txt is empty"),
        (TINY_BPE | {"added_tokens.json": b'{"x": 9}'}, "the id 9, but .* would get 4"),
        ({"vocab.txt": b"a\nb\n"}, r"lacks an unk token, such as \[UNK\]"),
        ({"vocab.txt": b"[UNK]\n[CLS]\n"}, r"lacks a sep token"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_with_the_cause(files, message):
    with pytest.raises(LoadError, match=message):
        load(files)


def test_merges_that_stop_at_a_line_end_are_cut_off():
    files = real("gpt2", "vocab.json", "merges.txt")
    files["merges.txt"] = b"\n".join(files["merges.txt"].split(b"\n")[:49_000])
    with pytest.raises(LoadError, match=r"merges\.txt is cut off"):
        load(files)


def sized(size):
    return {"config.json": json.dumps({"vocab_size": size, "model_type": "bert"}).encode()}


def test_a_vocabulary_shorter_than_the_models_config_says_may_be_cut_off():
    with pytest.warns(UserWarning, match="may be cut off"):
        load(TINY_WORDPIECE | sized(30522))


@pytest.mark.parametrize(
    "name", ["bert-base-uncased", "bert-base-cased", "bert-base-multilingual-cased"]
)
def test_half_a_vocab_txt_does_not_load_without_a_word(name, tmp_path):
    whole = real(name, "vocab.txt")["vocab.txt"]
    lines = whole.split(b"\n")
    half = {"vocab.txt": b"\n".join(lines[: len(lines) // 2])}
    with pytest.warns(UserWarning, match="seems to be cut off"):
        load(half)
    with pytest.raises(LoadError, match=r"vocab\.txt is cut off"):
        load(half | sized(len(lines) - 1))
    with pytest.warns(UserWarning, match="seems to be cut off"):
        AutoTokenizer.from_pretrained(write(tmp_path, half | sized(len(lines) - 1)))
    with warnings.catch_warnings(action="error"):
        load(whole)
        load(half | sized(len(lines) // 2))  # Pruned on purpose, along with its model.


def vocabulary_files(name, merge_count):
    """The first merges of a real tokenizer, as its two files and as the reference."""
    document = json.loads(real_files.tokenizer_json(name).read_bytes())
    model = document["model"]
    merges = [pair.split(" ") if isinstance(pair, str) else pair for pair in model["merges"]]
    merges = merges[:merge_count]
    kept = {*tokenizers.pre_tokenizers.ByteLevel.alphabet(), *map("".join, merges)}
    model["vocab"] = {token: id for token, id in model["vocab"].items() if token in kept}
    model["merges"] = merges = [pair for pair in merges if kept.issuperset(pair)]
    document |= {"added_tokens": [], "normalizer": None, "post_processor": None}
    model["ignore_merges"] = False
    files = {
        "vocab.json": json.dumps(model["vocab"]),
        "merges.txt": "\n".join(map(" ".join, merges)),
    }
    return files, tokenizers.Tokenizer.from_str(json.dumps(document))


@pytest.mark.parametrize(
    ("name", "merge_count", "rule"),
    [
        ("llama3_1", 8000, "cl100k"),
        ("qwen3", 21_000, "cl100k+digits"),
        ("SmolLM2-135M-Instruct", 21_000, "digits+gpt2"),
    ],
)
def test_tokens_that_show_another_rule_than_gpt2s_ask_for_it(name, merge_count, rule):
    files, reference = vocabulary_files(name, merge_count)
    with pytest.raises(LoadError) as refusal:
        load(files)
    assert refusal.value.remedy == "split"
    assert refusal.value.details["rules"].split(", ")[0] == rule
    text = texts.code()[:3000] + "a  1234567 (self.x);\n\n  12"
    assert load(files, split=rule).encode(text).ids == reference.encode(text).ids
    assert load(files, split="gpt2").encode(text).ids != reference.encode(text).ids


def test_a_vocabulary_that_was_trained_with_gpt2s_rule_needs_no_config(tmp_path):
    trained = tokenizers.ByteLevelBPETokenizer()
    corpus = [texts.english()[:20_000], texts.code()[:20_000], *["we'll they're I've"] * 50]
    trained.train_from_iterator(corpus, vocab_size=1500, show_progress=False)
    trained.save_model(str(tmp_path))
    assert load(tmp_path).encode(corpus[1]).ids == trained.encode(corpus[1]).ids


def test_mpnet_has_robertas_markers_around_wordpieces():
    vocab = b"<s>\n<pad>\n</s>\n<unk>\n[UNK]\nthe\n"
    tok = load({"vocab.txt": vocab, "config.json": b'{"model_type": "mpnet"}'})
    assert tok.encode("the <unk>", "cat").ids == [0, 5, 3, 2, 2, 4, 2]


def test_stray_spaces_in_merges_change_nothing():
    files = {"vocab.json": '{"a": 0, "b": 1, "ab": 2}', "merges.txt": "#version: 0.2\na b \n  \n"}
    assert load(files).encode("ab").ids == [2]
