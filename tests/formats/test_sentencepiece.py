import contextlib
import random

import pytest
import sentencepiece

import tokweb
from tests.support import binary_files, texts
from tests.support.binary_files import field, model_of, trained_model
from tokweb.formats.sentencepiece import looks_like, read

SYMBOLS = ("<mask>", "▁▁", "the", "he", "\n", "ﬁ", "a b")
OPTIONS = [
    {},
    {"byte_fallback": True, "split_digits": True, "character_coverage": 0.98},
    {"normalization_rule_name": "identity", "remove_extra_whitespaces": False},
    {"normalization_rule_name": "nfkc_cf", "add_dummy_prefix": False},
    {"treat_whitespace_as_suffix": True, "unk_surface": ""},
    {"split_by_whitespace": False, "split_by_unicode_script": False},
    {"user_defined_symbols": SYMBOLS, "control_symbols": ("<b>", "½"), "pad_id": 3},
    {
        "user_defined_symbols": SYMBOLS,
        "add_dummy_prefix": False,
        "remove_extra_whitespaces": False,
        "allow_whitespace_only_pieces": True,
        "byte_fallback": True,
    },
]


def assert_equals_reference(data, samples):
    ours = tokweb.load(data)
    reference = sentencepiece.SentencePieceProcessor(model_proto=data)
    for text in samples:
        ids = reference.encode(text)
        assert ours.encode(text).ids == ids, text[:200]
        assert ours.decode(ids) == reference.decode(ids), text[:200]
    return ours, reference


@pytest.mark.parametrize("name", binary_files.REAL_MODELS)
def test_real_models_equal_the_reference(name):
    data = binary_files.real_model(name).read_bytes()
    ours, reference = assert_equals_reference(data, binary_files.samples(hard=1000, size=20_000))
    assert ours.get_vocab_size() == len(reference)
    for role in ("bos", "eos", "unk", "pad"):
        found = ours.special[role].id if role in ours.special else -1
        assert found == getattr(reference, role + "_id")()


def test_long_text_keeps_the_references_rounding():
    # Past a sum of -100,000 the reference starts counting again, which changes how ties fall.
    data = binary_files.real_model("t5-small").read_bytes()
    assert_equals_reference(data, [texts.english()[:150_000]])


@pytest.mark.parametrize("model_type", ["bpe", "unigram", "char", "word"])
@pytest.mark.parametrize("options", OPTIONS, ids=lambda options: "+".join(options)[:60])
@pytest.mark.slow
def test_trained_models_equal_the_reference(model_type, options):
    data = trained_model(model_type=model_type, **options)
    ours, reference = assert_equals_reference(data, binary_files.samples(size=1500))
    rng = random.Random(0)
    plain = [id for id in range(len(reference)) if not reference.is_control(id)]
    common = [reference.unk_id(), reference.piece_to_id("▁")] * 60
    for _ in range(200):
        ids = rng.choices(plain + common, k=rng.randrange(6))
        assert ours.decode(ids) == reference.decode(ids), ids


def test_offsets_point_into_the_original_text():
    encoding = tokweb.load(binary_files.real_model("t5-small")).encode("  the  ﬁrst word")
    assert encoding.tokens == ["▁the", "▁first", "▁word"]
    assert encoding.offsets == [(2, 5), (5, 11), (11, 16)]


@pytest.mark.parametrize("model_type", ["bpe", "unigram", "char", "word"])
def test_a_user_defined_symbol_covers_its_own_text(model_type):
    data = trained_model(model_type=model_type, **OPTIONS[-1])
    ours, text = tokweb.load(data), "<mask> é <mask> the<mask>"
    reference = sentencepiece.SentencePieceProcessor(model_proto=data)
    expected = reference.encode(text, return_type="offset_mapping")
    pairs = zip(ours.encode(text).offsets, expected["offsets"], expected["ids"], strict=True)
    # The library gives a character to only the last of its byte pieces.
    assert all(found == span for found, span, id in pairs if not reference.is_byte(id))
    assert "mask" in str(tokweb.explain(ours, text))


def test_a_denormalizer_is_applied(tmp_path):
    rules = tmp_path / "rules.tsv"
    rules.write_text("74 68 65\t54 48 45\n")
    data = trained_model(model_type="bpe", denormalization_rule_tsv=str(rules))
    ours, _ = assert_equals_reference(data, binary_files.samples(hard=50, size=500))
    assert ours.decode(ours.encode("in the end").ids) == "in THE end"


@pytest.mark.slow
def test_random_bpe_models_with_tied_scores_equal_the_reference():
    rng = random.Random(2)
    for _ in range(150):
        words = {"".join(rng.choices("ab▁", k=rng.randint(1, 4))) for _ in range(25)}
        pieces = [(word, rng.choice([0.0, -0.0, -1, -2, 3])) for word in sorted(words)]
        samples = ["".join(rng.choices("aab c", k=12)) for _ in range(10)]
        assert_equals_reference(model_of(pieces), samples)


def test_a_char_model_spells_only_normal_and_user_defined_pieces():
    data = model_of([("c", 0, 3), ("u", 0, 4), ("n", 0, 5), ("a", 0)], model_type=4)
    assert_equals_reference(data, ["cauana"])


def test_unused_unigram_pieces_are_never_produced():
    data = model_of([("a", -3), ("b", -3), ("ab", -1, 5)], model_type=1)
    ours, _ = assert_equals_reference(data, ["abab"])
    assert ours.encode("ab").tokens == ["a", "b"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (model_of([("a", 0)], model_type=5), "of type 5"),
        (model_of([("a", 0), ("a", 0)]), '"a" is defined 2 times'),
        (model_of([("", 0)]), r"pieces\[1\] is empty"),
        (model_of([("a", "nan")]), r"pieces\[1\] has the score nan"),
        (model_of([("a", 0, 9)]), "unknown type 9"),
        (model_of([("?", 0, 2)]), "2 pieces of type unknown"),
        (model_of([("<0x00>", 0, 6)]), "byte_fallback is off"),
        (model_of([], trainer=field(35, 1)), "byte pieces are not <0x00> to <0xFF>"),
        (model_of([("a", 0), ("aa", 0, 5)]), 'unused piece "aa"'),
        (model_of([], normalizer=field(2, b"\xff" * 9)), "normalizer_spec: .*charsmap is damaged"),
        (model_of([("é", 0)]).replace("é".encode(), b"\xff\xff"), r"pieces\[1\] is not UTF-8"),
        (model_of([]) + b"\n" + b"\xff" * 8 + b"\x7f", "claims 9,223,372,036,854,775,807 bytes"),
        (model_of([]) + b"\xff" * 20, "has no end"),
    ],
)
def test_a_bad_model_is_refused_with_its_cause(data, cause):
    with pytest.raises(tokweb.LoadError, match=f"bad.model.*{cause}"):
        tokweb.load({"bad.model": data})


def test_a_file_cut_anywhere_is_refused_as_cut_off():
    data = model_of([("a", -1), ("b", -2), ("ab", -3)])
    for size in range(len(data)):
        with pytest.raises(tokweb.LoadError, match="cut off"):
            read(data[:size], "cut.model")


@pytest.mark.parametrize("model_type", ["bpe", "unigram"])
@pytest.mark.slow
def test_damage_gives_only_load_errors(model_type):
    data = trained_model(model_type=model_type, vocab_size=150, normalization_rule_name="identity")
    loaded = 0
    for copy in binary_files.damaged(data, 600, seed=3):
        with contextlib.suppress(tokweb.LoadError):
            ours = tokweb.Tokenizer(read(copy, "damaged.model"))
            ours.decode(ours.encode("the  café").ids)
            loaded += 1
    assert 0 < loaded < 600


@pytest.mark.parametrize("data", [b"", b"\n\n{}", b"\n \n  \n[PAD]\n[UNK]\n", b"IQ== 0\nIg== 1\n"])
def test_text_does_not_look_like_a_model(data):
    assert not looks_like(data)
