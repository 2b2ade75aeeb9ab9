import random
from concurrent.futures import ThreadPoolExecutor

import pytest
import sentencepiece
from tokenizers import normalizers

from tests.support import real_files
from tests.unicode.reference import (
    aligner,
    build_charsmap,
    characters,
    pack_charsmap,
    real_charsmap,
    strings,
)
from tokweb.errors import LoadError
from tokweb.unicode import translation
from tokweb.unicode.charsmap import Charsmap

GROUPS = [
    "aeA ",
    "\r\n",
    "\0\x01\x1e\x7f\t\x8f\u200b\ufeff",
    "\u0301\u0308\u0323\u0344\u064e\u0654",
    "\u200c\u200d\ufe0f\u1acf\u20e3\u0e33\U0001d165",
    "\u0600\u06dd\u0890\u0d4e\U000110bd",
    "éªǆ¨½\xa0ا",
    "Ａ™ﬁ…ﷺ㈱𝐀",
    "かｶﾞ\u3099",
    "\u1100\u1161\u11a8가각ㄱ",
    "कष\u0958\u094d\u093c\u093f",
    "©™‼👩\u200d🏽🇩",
]


def check(blob, texts):
    charsmap, reference = Charsmap(blob), normalizers.Precompiled(blob)
    reference_sources = aligner(reference)
    for text in texts:
        assert list(charsmap.normalize(text)) == list(reference.normalize_str(text)), ascii(text)
        assert list(charsmap.sources(text)) == reference_sources(text), ascii(text)


def random_rules(seed):
    keys = [key for key in strings(GROUPS, 60, seed, longest=2) if "\0" not in key]
    generator = random.Random(seed)
    return {key: "xé漢"[: generator.randrange(4)] for key in keys}


def by_longest_match(charsmap, text):
    parts = []
    position = 0
    while position < len(text):
        length, replacement = charsmap.longest_match(text, position) or (1, text[position])
        parts.append(replacement)
        position += length
    return "".join(parts)


@pytest.fixture(scope="module")
def t5():
    return Charsmap(real_charsmap("t5-small"))


@pytest.mark.parametrize(
    ("text", "normalized"),
    [
        ("", ""),
        ("Ａ\u0301", "A"),
        ("a\r\nb", "a b"),
        ("e\u0301", "é"),
        ("か\u3099", "か\u3099"),
        ("ª\u1acf", "a"),
        ("Ａ\u0301\u0301", "A\u0301\u0301"),
    ],
)
def test_only_a_cluster_under_six_bytes_is_replaced_whole(t5, text, normalized):
    assert t5.normalize(text) == normalized
    check(real_charsmap("t5-small"), [text])


def test_the_shortest_rule_wins_in_a_cluster_and_the_longest_in_longest_match():
    charsmap = Charsmap(build_charsmap({"a": "short", "a\u0301": "long"}))
    assert charsmap.normalize("a\u0301") == "short"
    assert charsmap.longest_match("xa\u0301", 1) == (2, "long")
    assert charsmap.longest_match("xa\u0301", 0) is None
    assert charsmap.longest_match("xa\u0301", 3) is None


def test_has_prefix_tells_whether_a_rule_starts_with_the_text():
    charsmap = Charsmap(build_charsmap({"aé漢": "x"}))
    texts = ["a", "aé", "aé漢", "aé漢a", "aè", "é", "a\0"]
    assert list(filter(charsmap.has_prefix, texts)) == ["a", "aé", "aé漢"]


def test_characters_deleted_at_the_very_start_are_lost_track_of(t5):
    assert list(t5.sources("\x01ab cd")) == [0, 1, 2, 3, 4]
    assert list(t5.sources("a\x01b cd")) == [0, 2, 3, 4, 5]


def test_sources_are_a_range_where_nothing_moves(t5):
    for text in ("", "abc", "a\nb", "é，Ａ"):
        assert t5.sources(text) == range(len(text))


@pytest.mark.slow
def test_every_character_is_replaced_as_in_the_reference(t5):
    reference = normalizers.Precompiled(real_charsmap("t5-small"))
    assert list(t5.normalize(characters())) == list(reference.normalize_str(characters()))


@pytest.mark.slow
def test_every_character_joins_its_neighbours_as_in_the_reference():
    # Deleting the first character of a short cluster deletes all of it.
    rules = dict.fromkeys([b"a", b"\xd8", b"\xdb", b"\xdc", b"\xe0", b"\xf0\x91"], "")
    blob = build_charsmap(rules)
    text = "".join(f"a{c}\n{c}b\n" for c in characters() if c < "\U00020000" or c > "\U000e0000")
    expected = normalizers.Precompiled(blob).normalize_str(text)
    assert Charsmap(blob).normalize(text).split("\n") == expected.split("\n")


@pytest.mark.parametrize("context", ["©\u200d%s", "क\u094d%s", "क%sक", "\u1100%s", "%s\u11a8"])
def test_what_comes_before_decides_whether_a_cluster_is_short(context):
    blob = build_charsmap({bytes([lead]): "x" for lead in range(0xC2, 0xF0)})
    text = "".join(context % char + "\u0301\n" for char in characters() if char < "\u3400")
    expected = normalizers.Precompiled(blob).normalize_str(text)
    assert Charsmap(blob).normalize(text).split("\n") == expected.split("\n")


@pytest.mark.parametrize("name", ["t5-small", "xlm-roberta-base"])
def test_hard_strings_equal_the_reference(name):
    check(real_charsmap(name), strings(GROUPS, 6000, seed=name))
    check(real_charsmap(name), strings(GROUPS, 20, seed=name, longest=3000))


def test_random_rules_equal_the_reference():
    for seed in range(40):
        check(build_charsmap(random_rules(seed)), strings(GROUPS, 250, seed))


def test_a_charsmap_with_no_rules_changes_nothing():
    check(build_charsmap({}), ["abc", "e\u0301\r\n"])


def test_longest_match_equals_sentencepiece(t5):
    model = real_files.hub_file("t5-small", "spiece.model")
    reference = sentencepiece.SentencePieceNormalizer(
        model_file=str(model),
        add_dummy_prefix=False,
        escape_whitespaces=False,
        remove_extra_whitespaces=False,
    )
    for text in strings(GROUPS, 5000, seed=1):
        assert by_longest_match(t5, text) == reference.normalize(text), ascii(text)


def test_threads_share_a_charsmap_whose_tables_keep_filling_up(monkeypatch):
    monkeypatch.setattr(translation, "MOST_ENTRIES", 8)
    blob = real_charsmap("t5-small")
    texts = list(strings(GROUPS, 200, seed=1, longest=500))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(Charsmap(blob).normalize, texts))
    assert results == list(map(normalizers.Precompiled(blob).normalize_str, texts))


def test_an_empty_blob_is_refused_as_by_the_reference():
    with pytest.raises(Exception, match="Cannot parse precompiled_charsmap"):
        normalizers.Precompiled(b"")
    with pytest.raises(LoadError, match="empty"):
        Charsmap(b"")


@pytest.mark.parametrize(
    ("blob", "cause"),
    [
        pytest.param(b"\0\0", "cut off", id="half a header"),
        pytest.param(b"\xff\xff\xff\xff" + bytes(8), "cut off", id="huge size"),
        pytest.param(bytes(4), "cannot have 0 bytes", id="no trie"),
        pytest.param(b"\5\0\0\0" + bytes(8), "cannot have 5 bytes", id="part of a unit"),
        pytest.param(build_charsmap({"é": "e"})[:900], "cut off", id="half a trie"),
        pytest.param(build_charsmap({"é": "e", "è": "e"})[:-2], "cut off", id="half a pool"),
        pytest.param(build_charsmap({"é": "e"}) + b"\xff\0", "not UTF-8", id="bad pool"),
        pytest.param(pack_charsmap([5000 << 10] * 256, b""), "outside", id="bad root"),
    ],
)
def test_plain_damage_is_refused_at_once(blob, cause):
    with pytest.raises(LoadError, match=cause):
        Charsmap(blob)


def test_a_cycle_is_refused_when_met():
    units = [256 << 10] + [0] * 511
    units[256 + ord("a")] = ord("a") << 10 | ord("a")
    with pytest.raises(LoadError, match="cycle"):
        Charsmap(pack_charsmap(units, b"")).longest_match("a" * 1000, 0)


def test_a_rule_for_part_of_a_character_has_no_length_in_characters():
    with pytest.raises(LoadError, match="middle of a character"):
        Charsmap(build_charsmap({b"\xc3": "x"})).longest_match("é", 0)


def test_a_replacement_that_starts_inside_a_character_is_refused_when_met():
    blob = build_charsmap({"è": "a", "é": "b"})[:-4] + "aéx\0".encode()
    with pytest.raises(LoadError, match="no replacement"):
        Charsmap(blob).normalize("é")


def test_random_damage_gives_the_reference_answer_or_a_load_error():
    generator = random.Random(1)
    intact = build_charsmap({"a": "é", "é": "", "e\u0301": "漢字", "\r\n": "x"})
    used = [index for index, byte in enumerate(intact) if byte]
    text = "aé e\u0301\r\nz"
    refused = 0
    for _ in range(1000):
        blob = bytearray(intact)
        index = min(generator.choice(used) + generator.randrange(3), len(blob) - 1)
        blob[index] ^= 1 << generator.randrange(8)
        try:
            charsmap = Charsmap(bytes(blob))
            normalized = charsmap.normalize(text)
            by_longest_match(charsmap, text)
        except LoadError:
            refused += 1
        else:
            assert normalized == normalizers.Precompiled(bytes(blob)).normalize_str(text)
    assert 100 < refused < 900
