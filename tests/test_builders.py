import pickle

import pytest
import tokenizers

from tests.support import texts
from tokweb import Tokenizer, TokwebError, builders
from tokweb.errors import EncodeError, SaveError

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "play", "##ing", "café", "##!", "!", "n't"]
FAMILY, ACCENTED = "👨‍👩‍👧", "e\u0301"


def test_whitespace_lowercases_and_keeps_punctuation_and_accents():
    tok = builders.whitespace(["[UNK]", "café", "hi", "hi!"])
    encoding = tok.encode(" CAFÉ\tHi!\nhi, ")
    assert (encoding.ids, encoding.offsets) == ([1, 3, 0], [(1, 5), (6, 9), (10, 13)])
    assert tok.decode(encoding.ids) == "café hi! [UNK]"
    assert builders.whitespace(["[UNK]", "hi"], lowercase=False).encode("Hi hi").ids == [0, 1]


def test_characters_are_graphemes_and_keep_their_case():
    tok = builders.characters(["?", "A", " ", "e", ACCENTED, FAMILY], unk_token="?")
    ids = tok.encode(f"Aa e{ACCENTED}{FAMILY}🇫🇷").ids
    assert ids == [1, 0, 2, 3, 4, 5, 0]
    assert tok.decode(ids) == f"A? e{ACCENTED}{FAMILY}?"


def test_wordpiece_adds_markers_and_stitches_pieces_back():
    tok = builders.wordpiece(PIECES)
    ids = tok.encode("Playing CAFÉ! cafe ! n't").ids
    assert ids == [2, 4, 5, 6, 7, 1, 8, 9, 3]
    assert tok.decode([*ids, 0, 0]) == "playing café! [UNK] ! n't"
    assert tok.encode("play", "play").type_ids == [0, 0, 0, 1, 1]
    assert {role: token.id for role, token in tok.special.items()} == {
        "pad": 0,
        "unk": 1,
        "cls": 2,
        "sep": 3,
    }


def test_wordpiece_markers_may_be_renamed_or_left_out():
    assert builders.wordpiece(PIECES, cls_token="!", sep_token=None).encode("play").ids == [8, 4]
    assert builders.wordpiece(["[UNK]", "a"]).encode("a").ids == [1]


def test_leftmost_pair_wins_a_tie():
    assert builders.bpe(["a", "aa"], [("a", "a")]).encode("aaa").tokens == ["aa", "a"]


def test_bpe_takes_the_whole_text_from_graphemes():
    vocab = ["[UNK]", "e", " ", ACCENTED, "e ", "e " + ACCENTED]
    tok = builders.bpe(vocab, [("e", " "), ["e ", ACCENTED]])
    ids = tok.encode(f"e {ACCENTED}{FAMILY}Ee").ids
    assert ids == [5, 0, 0, 1]
    assert tok.decode(ids) == f"e {ACCENTED}[UNK][UNK]e"


BUILDERS = {
    "whitespace": builders.whitespace,
    "characters": builders.characters,
    "wordpiece": builders.wordpiece,
    "bpe": lambda vocab, **options: builders.bpe(vocab, [], **options),
}


@pytest.fixture(params=BUILDERS)
def build(request):
    return BUILDERS[request.param]


@pytest.mark.parametrize("option", ["unk_token", "pad_token"])
def test_naming_a_missing_token_is_an_error(build, option):
    with pytest.raises(TokwebError, match=rf'{option} "\[UNK\]" is not in the vocabulary'):
        build(["a"], **{option: "[UNK]"})


@pytest.mark.parametrize(("vocab", "options"), [(["a"], {}), (["a", "[UNK]"], {"unk_token": None})])
def test_unknown_text_is_never_dropped_silently(build, vocab, options):
    with pytest.raises(EncodeError):
        build(vocab, **options).encode("a b")


def test_a_vocabulary_without_clear_positions_is_refused(build):
    with pytest.raises(ValueError, match='"a" twice, at 0 and 2'):
        build(["a", "b", "a"])
    for vocab in ({"a", "b"}, {"a": 1, "b": 0}, ["a", 1]):
        with pytest.raises(TypeError, match="vocab"):
            build(vocab)


def test_bad_merges_are_named():
    with pytest.raises(ValueError, match=r'merges\[0\]: "a" \+ "a" makes "aa"'):
        builders.bpe(["a"], ["a a"])
    with pytest.raises(ValueError, match=r"merges\[0\] must be two tokens"):
        builders.bpe(["a", "aa"], ["aa"])


def test_built_tokenizers_pickle(build):
    assert pickle.loads(pickle.dumps(build(["[UNK]", "a"]))).encode("a").ids == [1]


@pytest.mark.parametrize("name", ["whitespace", "characters", "wordpiece"])
def test_a_saved_builder_gives_the_same_ids_in_the_reference(name):
    tok = BUILDERS[name]([*PIECES, *"abe ", ACCENTED, FAMILY])
    copies = tokenizers.Tokenizer.from_str(tok.to_str()), Tokenizer.from_str(tok.to_str())
    for text in [f"Playing {ACCENTED}{FAMILY}", *texts.hard_strings(100, seed=3)]:
        ids = tok.encode(text).ids
        for copy in copies:
            assert (copy.encode(text).ids, copy.decode(ids)) == (ids, tok.decode(ids))


def test_bpe_from_graphemes_saves_only_when_lossy():
    tok = builders.bpe(["a", "aa"], ["a a"])
    with pytest.raises(SaveError, match="starts from graphemes"):
        tok.to_str()
    assert tokenizers.Tokenizer.from_str(tok.to_str(lossy=True)).encode("aaa").ids == [1, 0]
