"""The classes of transformers by their names: imports, `isinstance`, constructors, subclasses."""

import pickle

import pytest
import tokenizers
import transformers

import tokweb
from tests.support.checkpoints import (
    assert_alike,
    both,
    marian_files,
    small_tokenizer_json,
    vocabulary_files,
    write,
)
from tokweb.checkpoint import names
from tokweb.checkpoint.classes import CLASSES
from tokweb.errors import SettingError

pytestmark = pytest.mark.slow

BASES = ("PreTrainedTokenizerBase", "PreTrainedTokenizerFast", "TokenizersBackend")
BASES += ("PreTrainedTokenizer", "PythonBackend", "BertTokenizer", "AlbertTokenizer")


@pytest.fixture
def folder(tmp_path):
    config = {"tokenizer_class": "GPT2Tokenizer", "pad_token": "<pad>", "mood": "calm"}
    files = {"tokenizer.json": small_tokenizer_json("wordpiece"), "tokenizer_config.json": config}
    return write(tmp_path / "folder", files)


def test_each_class_has_the_bases_that_it_has_in_transformers():
    for name in (*CLASSES, *names.ALIASES):
        theirs = transformers.models.auto.tokenization_auto.tokenizer_class_from_name(name)
        ours = getattr(tokweb, name)
        assert [issubclass(ours, getattr(tokweb, base)) for base in BASES] == [
            issubclass(theirs, getattr(transformers, base)) for base in BASES
        ], name
        if name != names.GENERIC:
            assert ours.__name__ == theirs.__name__
            assert getattr(tokweb, f"{name}Fast") is ours


@pytest.mark.parametrize("name", ["BertTokenizerFast", "MPNetTokenizer", "PreTrainedTokenizerFast"])
def test_a_class_outranks_the_one_that_the_folder_names(name, folder):
    ours, theirs = (getattr(lib, name).from_pretrained(folder) for lib in (tokweb, transformers))
    assert type(pickle.loads(pickle.dumps(ours))) is getattr(tokweb, name)
    assert isinstance(ours, tokweb.AutoTokenizer)
    assert_alike(ours, theirs, strings=10, calls=5)


def test_auto_tokenizer_gives_an_instance_of_the_class_that_it_chose(folder, tmp_path):
    from tokweb import GPT2TokenizerFast, MarianTokenizer

    assert type(both(folder)[0]) is GPT2TokenizerFast
    assert type(both(write(tmp_path / "marian", marian_files()))[0]) is MarianTokenizer


@pytest.mark.parametrize(
    "make",
    [
        lambda lib, at: lib.BertTokenizer(f"{at}/vocab.txt", do_lower_case=False),
        lambda lib, at: lib.RobertaTokenizer(vocab=f"{at}/vocab.json", merges=f"{at}/merges.txt"),
        lambda lib, at: lib.BertTokenizerFast(tokenizer_file=f"{at}/tokenizer.json"),
        lambda lib, at: lib.Wav2Vec2CTCTokenizer(f"{at}/vocab.json", unk_token="[UNK]"),
        lambda lib, at: lib.ByT5Tokenizer(extra_ids=3),
    ],
)
def test_a_constructor_takes_the_paths_of_files(make, folder):
    write(folder, vocabulary_files("wordpiece") | vocabulary_files("bytes"))
    assert_alike(make(tokweb, folder), make(transformers, folder), strings=10, calls=5)


@pytest.mark.parametrize(
    "make",
    [
        lambda: tokweb.AutoTokenizer(),
        lambda: tokweb.BertTokenizer(),
        lambda: tokweb.BertTokenizer(vocab={"a": 0}),
        lambda: type("InPython", (tokweb.PreTrainedTokenizer,), {})(),
    ],
)
def test_a_constructor_with_nothing_to_read_is_refused(make):
    with pytest.raises(SettingError):
        make()


def subclass_of(base):
    class Shouting(base):
        padding_side = "left"
        model_input_names = ("input_ids",)

        def __init__(self, mood="loud", pad_token="[SEP]", eos_token="</s>", **keywords):
            self.mood = mood
            super().__init__(mood=mood, pad_token=pad_token, eos_token=eos_token, **keywords)

    return Shouting


@pytest.mark.parametrize("base", ["PreTrainedTokenizerFast", "BertTokenizerFast"])
def test_a_subclass_loads_with_its_own_init_and_settings(base, folder):
    kind = subclass_of(getattr(tokweb, base))
    ours = kind.from_pretrained(folder)
    assert (type(ours), ours.mood, ours.pad_token) == (kind, "calm", "<pad>")
    settings = {"eos_token": "</s>", "padding_side": "left", "model_input_names": ["input_ids"]}
    theirs = getattr(transformers, base).from_pretrained(folder, **settings)
    assert_alike(ours, theirs, strings=10, calls=5)


class Mine(tokweb.PreTrainedTokenizerFast):
    def __init__(self, **keywords):
        inner = tokweb.Tokenizer.from_str(small_tokenizer_json("wordpiece"))
        super().__init__(tokenizer_object=inner, **{"unk_token": "[UNK]", **keywords})


def test_a_subclass_that_builds_its_own_tokenizer_saves_and_pickles(tmp_path):
    inner = tokenizers.Tokenizer.from_str(small_tokenizer_json("wordpiece"))
    theirs = transformers.PreTrainedTokenizerFast(tokenizer_object=inner, unk_token="[UNK]")
    Mine().save_pretrained(tmp_path)
    for ours in (pickle.loads(pickle.dumps(Mine())), Mine.from_pretrained(tmp_path)):
        assert type(ours) is Mine
        assert_alike(ours, theirs, strings=10, calls=5)


def test_a_subclass_s_own_call_leaves_encode_and_tokenize_alone(folder):
    def results(library):
        class Reversing(library.PreTrainedTokenizerFast):
            def __call__(self, text, **keywords):
                return super().__call__(text[::-1], **keywords)

        tok = Reversing.from_pretrained(folder)
        return tok("the rules")["input_ids"], tok.encode("the rules"), tok.tokenize("the rules")

    assert results(tokweb) == results(transformers)
