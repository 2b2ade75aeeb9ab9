from tests.support.documents import numbered, pieces

MODEL = {
    "type": "WordPiece",
    "vocab": numbered(["[UNK]", "é", "##é", "a", "ab", "##b", "##bc", "##c"]),
    "unk_token": "[UNK]",
    "continuing_subword_prefix": "##",
    "max_input_chars_per_word": 100,
}


def test_the_longest_match_comes_first():
    assert pieces("abcbc", MODEL) == "ab|##c|##bc"


def test_one_unknown_character_makes_the_whole_word_unknown():
    assert pieces("abx", MODEL) == "[UNK]"


def test_the_length_limit_counts_characters():
    assert pieces("é" * 100, MODEL) == "é" + "|##é" * 99
    assert pieces("é" * 101, MODEL) == "[UNK]"
