import contextlib
import random

import pytest
import tiktoken

import tokweb
from tests.support import binary_files
from tests.support.binary_files import rank_lines
from tokweb.formats.tiktoken import looks_like, read

BYTES = {bytes([byte]): byte for byte in range(256)}
SMALL = rank_lines(BYTES | {b"ab": 256, b" a": 257, b"12": 258})


@pytest.mark.parametrize("encoding", ["r50k_base", "p50k_base", "cl100k_base", "o200k_base"])
def test_published_encodings_are_recognised_and_equal_the_reference(encoding):
    reference = binary_files.published_encoding(encoding)
    ours = tokweb.load(binary_files.rank_file(encoding).read_bytes())
    assert ours.spec.provenance.format == f"tiktoken {encoding}"
    assert ours.special["eos"].id == reference.eot_token
    special = " a".join(sorted(reference.special_tokens_set))
    for text in [*binary_files.samples(hard=1000, size=20_000), special, "a \n  ", "1234567"]:
        ids = reference.encode(text, allowed_special="all")
        assert ours.encode(text).ids == ids, text[:200]
        assert ours.decode(ids, skip_special_tokens=False) == text
    rng = random.Random(0)
    for _ in range(300):
        ids = rng.choices(range(1000), k=4)
        assert ours.decode(ids) == reference.decode(ids)
    ours.encode_special_tokens = True
    assert ours.encode(special).ids == reference.encode_ordinary(special)


def test_recognition_survives_a_bom_crlf_and_another_order():
    lines = binary_files.rank_file("r50k_base").read_bytes().splitlines()
    data = b"\xef\xbb\xbf" + b"\r\n".join(reversed(lines))
    assert tokweb.load(data).encode("Hello world<|endoftext|>").ids == [15496, 995, 50256]


def test_part_of_a_published_encoding_is_not_taken_for_it():
    lines = binary_files.rank_file("r50k_base").read_bytes().splitlines(keepends=True)
    with pytest.raises(tokweb.LoadError, match=r"1,000 ranks .* pass split="):
        tokweb.load(b"".join(lines[:1000]))


def test_random_ranks_equal_the_reference():
    rng = random.Random(1)
    for _ in range(60):
        words = sorted({bytes(rng.choices(b"ab ", k=rng.randint(2, 5))) for _ in range(30)})
        ranks = BYTES | dict(zip(words, rng.sample(range(256, 900), len(words)), strict=True))
        special = {"<é>": 4_000_000_000}
        reference = tiktoken.Encoding(
            "random", pat_str=r"(?s).+", mergeable_ranks=ranks, special_tokens=special
        )
        ours = tokweb.load(rank_lines(ranks), split="whole", special_tokens=special)
        for _ in range(20):
            text = "".join(rng.choices([*"aabb ", "<é>"], k=rng.randrange(14)))
            ids = reference.encode(text, allowed_special="all")
            assert ours.encode(text).ids == ids
            assert ours.decode(ids, skip_special_tokens=False) == text


def test_split_rules_apply_in_turn():
    assert tokweb.load(SMALL, split="gpt2").encode("ab12").ids == [256, 258]
    assert tokweb.load(SMALL, split=["gpt2", "digits"]).encode("ab12").ids == [256, 49, 50]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (SMALL, {"split": "gpt5"}, "'gpt5' is not a split rule"),
        (SMALL, {"special_tokens": {"<a>": 256}}, "id 256, which another token has too"),
        (SMALL, {"special_tokens": {"<a>": 300, "<b>": 300}}, '"<b>" has the id 300, which'),
        (SMALL, {"special_tokens": {"ab": 300}}, '"ab" is already a token'),
        (SMALL, {"special_tokens": {"<a>": -1}}, "needs an id"),
        (SMALL, {"special_tokens": ["<a>"]}, "must map each token's text to its id"),
        (SMALL + b"YWJj", {}, "line 260 is damaged or cut off"),
        (SMALL + b"YW*j 300", {}, "line 260 is damaged or cut off"),
        (SMALL + b"YWJj -3", {}, "line 260 is damaged or cut off"),
        (SMALL + b"YWJj 4294967296", {}, "line 260 has a rank past the limit"),
        (SMALL + b"YWJj 25", {}, "line 260 repeats the rank 25"),
        (SMALL + b"YWI= 300", {}, "line 260 repeats the token b'ab'"),
        (SMALL.replace(b"YQ== 97\n", b""), {}, "no rank for the byte 0x61"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_ranks_are_refused_with_their_cause(data, options, cause):
    with pytest.raises(tokweb.LoadError, match=f"bad.tiktoken.*{cause}"):
        tokweb.load({"bad.tiktoken": data}, **{"split": "gpt2"} | options)


def test_damage_gives_only_load_errors():
    loaded = 0
    for copy in binary_files.damaged(SMALL, 500, seed=5):
        with contextlib.suppress(tokweb.LoadError):
            ours = tokweb.Tokenizer(read(copy, "damaged.tiktoken", split="gpt2"))
            assert ours.decode(ours.encode("ab é").ids) == "ab é"
            loaded += 1
    assert 0 < loaded < 500


@pytest.mark.parametrize("data", [b"", b"{}", b"[PAD]\n[UNK]\n", b"t h\n1 2\n", b"the 12\nof 9\n"])
def test_other_text_does_not_look_like_ranks(data):
    assert not looks_like(data)
