"""The trainers' options, and what `train` and `train_from_iterator` do around any algorithm."""

import os
import pickle
import subprocess
import sys

import numpy
import pytest
import tokenizers

import tokweb
from tests.support.training import saved, trained, untrained
from tokweb import trainers
from tokweb.errors import EncodeError, SettingError

KINDS = ("Bpe", "WordPiece", "WordLevel", "Unigram")
LIBRARIES = (tokweb, tokenizers)


@pytest.mark.parametrize("kind", KINDS)
def test_the_attributes_and_their_defaults_are_the_references(kind):
    ours, theirs = (getattr(library.trainers, f"{kind}Trainer")() for library in LIBRARIES)
    for name in dir(theirs):
        if not name.startswith("_") and not callable(getattr(theirs, name)):
            assert getattr(ours, name) == getattr(theirs, name), name


def test_options_can_be_read_set_and_pickled():
    trainer = trainers.BpeTrainer(special_tokens=["<s>"], initial_alphabet=["ba", "a"])
    trainer.vocab_size = 4
    trainer = pickle.loads(pickle.dumps(trainer))
    assert trainer.special_tokens == [tokweb.AddedToken("<s>", special=True)]
    assert repr(trainer).startswith("BpeTrainer(vocab_size=4, min_frequency=0,")
    tok = untrained(tokweb, "Bpe")
    tok.train_from_iterator(["aaa aaa a"], trainer)
    assert tok.get_vocab() == {"<s>": 0, "a": 1, "b": 2, "aa": 3}
    assert trainer.get_word_count() == 2


def test_an_unknown_option_is_named():
    with pytest.warns(UserWarning, match="WordPieceTrainer ignores unk_token") as caught:
        trainer = trainers.WordPieceTrainer(unk_token="[UNK]")
    assert caught[0].filename == __file__
    with pytest.raises(AttributeError, match="has no option vocabsize"):
        trainer.vocabsize = 3


@pytest.mark.parametrize(
    "options",
    [
        {"vocab_size": -1},
        {"vocab_size": "9"},
        {"special_tokens": "<s>"},
        {"special_tokens": [1]},
        {"initial_alphabet": [1]},
        {"unk_token": 0},
        {"shrinking_factor": 1},
        {"shrinking_factor": "half"},
        {"n_sub_iterations": 0},
    ],
)
def test_a_bad_option_is_refused_by_name(options):
    with pytest.raises((TypeError, SettingError), match=f"{next(iter(options))}|a token must"):
        trainers.UnigramTrainer(**options)


@pytest.mark.parametrize("kind", KINDS)
def test_the_saved_file_gives_the_same_ids_in_the_reference(lines, kind):
    ours = trained(tokweb, kind, lines[::4], "Metaspace", vocab_size=400)
    theirs = tokenizers.Tokenizer.from_str(ours.to_str())
    assert [ours.encode(line).ids for line in lines] == [theirs.encode(line).ids for line in lines]


@pytest.mark.slow
def test_neither_the_hash_seed_nor_the_order_of_the_texts_matters():
    program = f"""
import os, random, tokweb
from tests.support import texts, training
lines = texts.english()[:5000].splitlines()
random.Random(os.environ["PYTHONHASHSEED"]).shuffle(lines)
for kind in {KINDS}:
    limit = {{"limit_alphabet": 50}} if kind == "WordPiece" else {{}}
    print(ascii(training.trained(tokweb, kind, lines, vocab_size=200, **limit).to_str()))
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second
    assert first.count(b'"vocab"') == len(KINDS)


@pytest.mark.parametrize("kind", KINDS)
def test_with_no_trainer_and_no_text_the_vocabulary_is_empty(kind):
    ours, theirs = (untrained(library, kind) for library in LIBRARIES)
    for tok in (ours, theirs):
        tok.train_from_iterator([])
    assert ours.get_vocab() == theirs.get_vocab() == {}


def test_files_are_read_line_by_line_as_in_the_reference(tmp_path):
    contents = ["\ufefflow lower\r\n\r\nlowest\rnew\n", "", "newer\u2028wide  \n  wider é"]
    paths = [tmp_path / f"{number}.txt" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content.encode())
    ours, theirs = (untrained(library, "Bpe", "ByteLevel") for library in LIBRARIES)
    ours.train(iter(paths))
    theirs.train(list(map(str, paths)))
    assert saved(ours) == saved(theirs)


def test_batches_arrays_and_generators_are_texts_too():
    plain = saved(trained(tokweb, "Bpe", ["low", "lower", "newer"]))
    for corpus in (
        [["low", "lower"], "newer"],
        (batch for batch in [("low",), iter(["lower", "newer"])]),
        numpy.array([["low"], ["lower"], ["newer"]]),
    ):
        assert saved(trained(tokweb, "Bpe", corpus)) == plain


def test_every_stage_before_the_model_runs_and_its_settings_stay():
    def build(library):
        model = library.models.BPE(unk_token="?", fuse_unk=True, end_of_word_suffix="!")
        tok = library.Tokenizer(model)
        tok.normalizer = library.normalizers.Lowercase()
        tok.pre_tokenizer = library.pre_tokenizers.Metaspace(prepend_scheme="first")
        tok.add_special_tokens(["<s>"])
        mask = library.AddedToken("<mask>", lstrip=True)
        trainer = library.trainers.BpeTrainer(special_tokens=["<s>", "?", mask])
        tok.train_from_iterator(["LOW<s>lower <s> Newer"], trainer)
        assert model.token_to_id("▁low") == tok.token_to_id("▁low") is not None
        return tok

    ours, theirs = map(build, LIBRARIES)
    assert saved(ours) == saved(theirs)
    assert saved(ours, "added_tokens") == saved(theirs, "added_tokens")


def test_training_again_renumbers_added_tokens_and_leaves_earlier_results():
    tok = trained(tokweb, "Bpe", ["ab"])
    tok.add_tokens(["<new>"])
    before = tok.encode("ab<new>")
    tok.train_from_iterator(["wxyz"], trainers.BpeTrainer(special_tokens=["<unk>"]))
    assert sorted(tok.get_vocab().values()) == list(range(9))
    assert tok.get_vocab() == tokenizers.Tokenizer.from_str(tok.to_str()).get_vocab()
    assert (before.tokens, before.ids) == (["ab", "<new>"], [3, 4])


def test_a_template_whose_ids_training_has_changed_is_pointed_out():
    tok = untrained(tokweb, "WordLevel")
    tok.post_processor = tokweb.processors.BertProcessing(("[SEP]", 1), ("[CLS]", 5))
    trainer = trainers.WordLevelTrainer(special_tokens=["[CLS]", "[SEP]"])
    with pytest.warns(UserWarning, match=r"adds \[CLS\] as id 5, but it now has 0: set") as caught:
        tok.train_from_iterator(["a"], trainer)
    assert caught[0].filename == __file__


def test_one_str_as_the_corpus_is_pointed_out():
    with pytest.warns(UserWarning, match=r"pass \[text\]") as caught:
        untrained(tokweb, "Bpe").train_from_iterator("low lower")
    assert caught[0].filename == __file__


def test_a_failure_names_its_cause_and_changes_nothing(tmp_path):
    tok = trained(tokweb, "Bpe", ["low lower"])
    before = tok.to_str()
    (latin := tmp_path / "latin.txt").write_bytes("tea\ncafé".encode("latin-1"))
    with pytest.raises(EncodeError, match=r"latin\.txt, line 2, is not UTF-8"):
        tok.train([latin])
    with pytest.raises(TypeError, match="a list of files"):
        tok.train(str(latin))
    with pytest.raises(FileNotFoundError, match="absent"):
        tok.train([tmp_path / "absent"])
    with pytest.raises(TypeError, match=r"text number 2 .* NoneType"):
        tok.train_from_iterator(["a", None])
    with pytest.raises(TypeError, match="is a dict, not a str: pass one field"):
        tok.train_from_iterator([{"text": "a"}])
    with pytest.raises(EncodeError, match="lone surrogate"):
        tok.train_from_iterator(["\ud800"])
    for wrong in (trainers.WordPieceTrainer(), tokenizers.trainers.BpeTrainer()):
        with pytest.raises(SettingError, match=r"needs a tokweb\.trainers\.BpeTrainer"):
            tok.train_from_iterator(["a"], wrong)
    assert tok.to_str() == before


def test_a_model_that_merges_by_scores_is_refused():
    tok = tokweb.Tokenizer(tokweb.spec.Spec(tokweb.spec.ScoredBpe({"a": 0}, {"a": 0.0})))
    with pytest.raises(SettingError, match=r"tok\.model = models\.BPE\(\)"):
        tok.train_from_iterator(["a"])
