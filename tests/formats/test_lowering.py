"""Converting to tokenizer.json: `tokenizers` must then give the first format's own ids."""

import random

import pytest
import sentencepiece
import tiktoken
import tokenizers

import tokweb
from tests.support import binary_files, texts
from tests.support.binary_files import field, make_gguf, model_of, trained_model
from tests.unicode.reference import build_charsmap
from tokweb.errors import SaveError

PLAIN_BPE = {"model_type": "bpe", "normalization_rule_name": "identity"}


def converted(source, **options):
    return tokenizers.Tokenizer.from_str(tokweb.load(source).to_str(**options))


def assert_converts_exactly(data, samples):
    theirs, reference = converted(data), sentencepiece.SentencePieceProcessor(model_proto=data)
    for text in samples:
        assert theirs.encode(text).ids == reference.encode(text), text[:200]
    return theirs, reference


def test_a_real_sentencepiece_bpe_converts():
    data = binary_files.real_model("siglip2-base-patch16-224").read_bytes()
    theirs, reference = assert_converts_exactly(data, binary_files.samples())
    ids = reference.encode("  a\n\n海鸥 \U0001fae9", add_bos=True, add_eos=True)
    assert theirs.decode(ids) == reference.decode(ids)


@pytest.mark.parametrize("flags", range(8))
def test_every_way_of_handling_spaces_converts(flags):
    data = trained_model(
        **PLAIN_BPE,
        add_dummy_prefix=bool(flags & 1),
        remove_extra_whitespaces=bool(flags & 2),
        treat_whitespace_as_suffix=bool(flags & 4),
        byte_fallback=flags % 3 == 0,
    )
    edges = ["", " ", "  ", "▁", " ▁ ", "a ▁", "a \n", "<s>", "a</s>"]
    theirs, reference = assert_converts_exactly(data, [*binary_files.samples(size=1500), *edges])
    ids = reference.encode("the end \U0001fae9 of it", add_bos=True)
    assert theirs.decode(ids) == reference.decode(ids)


def test_a_published_tiktoken_encoding_converts():
    theirs = converted(binary_files.rank_file("cl100k_base"))
    reference = binary_files.published_encoding("cl100k_base")
    for text in [*binary_files.samples(), "<|endofprompt|>1234567 \n "]:
        ids = reference.encode(text, allowed_special="all")
        assert theirs.encode(text).ids == ids, text[:200]
        assert theirs.decode(ids, skip_special_tokens=False) == text


@pytest.mark.slow
def test_random_ranks_convert():
    rng = random.Random(8)
    for _ in range(40):
        words = sorted({bytes(rng.choices(b"ab ", k=rng.randint(2, 5))) for _ in range(40)})
        rng.shuffle(words)
        ranks = {
            token: rank for rank, token in enumerate([*(bytes([b]) for b in range(256)), *words])
        }
        reference = tiktoken.Encoding(
            "random", pat_str=".+", mergeable_ranks=ranks, special_tokens={}
        )
        ours = tokweb.load(binary_files.rank_lines(ranks), split="whole")
        theirs = tokenizers.Tokenizer.from_str(ours.to_str())
        for _ in range(30):
            text = "".join(rng.choices("aabb ", k=rng.randrange(16)))
            assert theirs.encode(text).ids == reference.encode(text)


def test_tied_runs_of_one_character_convert():
    # Llama's runs of spaces all score -1e9.
    rng = random.Random(9)
    for _ in range(100):
        runs = ["▁" * length for length in range(2, 9) if rng.random() < 0.7]
        others = ["a", "▁", "▁a", "a▁", "▁▁a", "aa", "a▁▁▁"]
        scores = rng.sample([-1, -2, -3, -4, -6, -7, -8], len(others))
        data = model_of([*zip(others, scores, strict=True), *((run, -5) for run in runs)])
        samples = ["".join(rng.choices("a    ", k=20)) for _ in range(20)]
        assert_converts_exactly(data, [*samples, " " * 30])


def test_a_t5_gguf_without_a_charsmap_converts(tmp_path):
    data = trained_model(model_type="unigram", normalization_rule_name="identity")
    model = sentencepiece.SentencePieceProcessor(model_proto=data)
    ids = list(range(len(model)))
    path = make_gguf(
        tmp_path / "t.gguf",
        model="t5",
        tokens=model.id_to_piece(ids),
        scores=model.get_score(ids),
        token_type=[2, 3, 3] + [1] * (len(ids) - 3),
        unknown_token_id=0,
        eos_token_id=2,
        remove_extra_whitespaces=True,
    )
    ours, theirs = tokweb.load(path), converted(path)
    for text in binary_files.samples(size=1500):
        assert theirs.encode(text).ids == ours.encode(text).ids, text[:200]


DIFFERENCES = {
    'tied scores, such as "ab" and "ba"': lambda: model_of(
        [("a", -1), ("b", -2), ("ab", -3), ("ba", -3)]
    ),
    '"ab" is merged from "b", which has no id': lambda: model_of([("a", -1), ("ab", -2)]),
    'reserved token "§"': lambda: model_of([("a", -1), ("§", 0, 3)]),
    'user-defined symbol "<x>"': lambda: model_of(
        [("a", -1), ("<x>", 0, 4)], normalizer=field(3, 1)
    ),
    "charsmap is matched by longest prefix": lambda: trained_model(model_type="bpe"),
    "denormalizer": lambda: model_of([("a", -1)]) + field(5, field(2, build_charsmap({"a": "b"}))),
    "each unknown word": lambda: model_of([("aa", 0)], model_type=3),
    "32-bit floats": lambda: model_of([("a", -1)], model_type=1),
    'control tokens such as "<s>"': lambda: model_of([("a", -1), ("<s>", 0, 3)], model_type=1),
}


@pytest.mark.parametrize("difference", DIFFERENCES)
def test_a_difference_is_named_and_lossy_writes_the_nearest_thing(difference):
    data = DIFFERENCES[difference]()
    with pytest.raises(SaveError, match=f"{difference}.*lossy=True"):
        converted(data)
    reference = sentencepiece.SentencePieceProcessor(model_proto=data)
    assert converted(data, lossy=True).encode("aa").ids == reference.encode("aa")


def test_the_nearest_thing_to_t5_agrees_on_prose():
    path = binary_files.real_model("t5-small")
    theirs, reference = converted(path, lossy=True), sentencepiece.SentencePieceProcessor(str(path))
    for text in texts.multilingual().split("\n")[:30]:
        assert theirs.encode(text).ids == reference.encode(text)
