"""Every assignment to a tokenizer or a stage takes effect, or is refused."""

import copy
import gc
import pickle
import re
import weakref

import pytest
import tokenizers

import tokweb
from tests.support import real_files
from tests.support.reference import assert_same
from tokweb import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, spec
from tokweb.errors import SaveError, SettingError

VOCAB = {"?": 0, "a": 1, "A": 2, "a a": 3}


@pytest.fixture
def tok():
    return Tokenizer(models.WordLevel(VOCAB, unk_token="?"))


def test_a_loaded_stages_field_takes_effect_and_earlier_results_stay():
    path = str(real_files.tokenizer_json("gpt2"))
    ours, theirs = Tokenizer.from_file(path), tokenizers.Tokenizer.from_file(path)
    earlier, expected = ours.encode("Hello there"), theirs.encode("Hello there")
    for tok in (ours, theirs):
        tok.pre_tokenizer.add_prefix_space = True
        tok.post_processor.trim_offsets = True
    assert assert_same(ours, theirs, "Hello there").tokens == ["ĠHello", "Ġthere"]
    assert (earlier.tokens, earlier.offsets) == (expected.tokens, expected.offsets)
    assert_same(ours, tokenizers.Tokenizer.from_str(ours.to_str()), "Hello there")
    assert str(ours.model).endswith('("i", "n"), ("r", "e"), ...])')


def test_a_stage_stays_live_wherever_it_was_put(tok):
    other, step = Tokenizer(tok.model), normalizers.BertNormalizer(lowercase=False)
    tok.normalizer, other.normalizer = step, normalizers.Sequence([normalizers.NFD(), step])
    step.lowercase = True
    assert tok.encode("A").ids == other.encode("A").ids == [1]
    tok.model.unk_token = "A"
    assert tok.encode("x").ids == other.encode("x").ids == [2]


def test_a_replaced_stage_no_longer_counts(tok):
    first, second, third = (normalizers.BertNormalizer(lowercase=False) for _ in range(3))
    tok.normalizer = first
    tok.normalizer = normalizers.Sequence([second])
    tok.normalizer[0] = third
    first.lowercase = second.lowercase = True
    assert tok.encode("A").ids == [2]
    tok.spec = tok.with_spec(normalizers=()).spec
    third.lowercase = True
    assert (tok.normalizer, tok.encode("A").ids) == (None, [2])


@pytest.mark.parametrize(
    "fork", [copy.copy, copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))]
)
def test_a_copy_has_stages_of_its_own(tok, fork):
    tok.normalizer = normalizers.BertNormalizer()
    twin, loose = fork(tok), fork(tok.normalizer)
    twin.normalizer.lowercase = loose.lowercase = False
    assert (tok.encode("A").ids, twin.encode("A").ids) == ([1], [2])


def test_a_stage_does_not_keep_its_tokenizers_alive():
    model = models.BPE()
    pipeline = weakref.ref(Tokenizer(model).pipeline)
    gc.collect()
    assert pipeline() is None


def test_none_removes_a_stage(tok):
    tok.pre_tokenizer, tok.decoder = pre_tokenizers.Whitespace(), decoders.Fuse()
    assert tok.decode(tok.encode("a a").ids) == "aa"
    tok.pre_tokenizer = tok.decoder = None
    assert (tok.encode("a a").ids, tok.decode([1, 1])) == ([3], "a a")


def test_added_tokens_are_numbered_afresh_for_a_new_model(tok):
    tok.add_tokens(["x", "y"])
    tok.model = models.WordLevel({"?": 0, "y": 1}, unk_token="?")
    assert tok.get_vocab() == tokenizers.Tokenizer.from_str(tok.to_str()).get_vocab()
    assert tok.encode("xy").ids == [2, 1]


def test_a_change_that_the_tokenizer_refuses_changes_nothing(tok):
    tok.add_tokens(["b"])
    tok.normalizer = normalizers.Sequence([normalizers.Replace("x", "y"), normalizers.NFD()])
    before = tok.to_str(), repr(tok.normalizer)
    with pytest.raises(tokweb.TokwebError, match="ahead of the first character"):
        tok.normalizer[0].pattern = Regex("^")
    assert (tok.to_str(), repr(tok.normalizer)) == before


class Mine:
    def normalize(self, text):
        pass


@pytest.mark.parametrize(
    ("name", "value", "error", "message"),
    [
        ("normalizer", pre_tokenizers.Digits(), TypeError, "Digits is a pre-tokenizer"),
        ("normalizer", normalizers.NFD, TypeError, r"call it, as in NFD\(\)"),
        ("normalizer", tokenizers.normalizers.NFD(), TypeError, "import it from tokweb.normal"),
        ("normalizer", [normalizers.NFD()], TypeError, "not list"),
        ("normalizer", Mine(), SettingError, "Mine is a custom normalizer"),
        ("model", None, TypeError, "expected a model"),
        ("pretokenizer", None, AttributeError, "called 'pre_tokenizer'"),
        ("normaliser", None, AttributeError, "called 'normalizer'"),
        ("padding", None, AttributeError, "padding"),
    ],
)
def test_a_wrong_assignment_is_refused(tok, name, value, error, message):
    with pytest.raises(error, match=message):
        setattr(tok, name, value)


def test_an_attribute_that_is_no_setting_is_kept_with_a_warning(tok):
    with pytest.warns(UserWarning, match="'pad_token' is not a setting"):
        tok.pad_token = "?"
    assert tok.pad_token == "?"


def test_a_setting_that_a_stage_lacks_is_refused():
    with pytest.raises(AttributeError, match="it has left, right"):
        normalizers.Strip().strip_left = False
    with pytest.raises(AttributeError, match=r"one of its members, such as \[0\]"):
        pre_tokenizers.Sequence([pre_tokenizers.ByteLevel()]).add_prefix_space = True


@pytest.mark.parametrize(
    "base", [normalizers.Normalizer, pre_tokenizers.PreTokenizer, decoders.Decoder]
)
def test_custom_stages_are_refused_by_name(base):
    with pytest.raises(SettingError, match="Mine is a custom"):
        base.custom(Mine())
    with pytest.raises(SettingError, match="Derived is a custom"):
        type("Derived", (base,), {})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Tokenizer("tokenizer.json"), "Tokenizer.from_file"),
        (lambda: Tokenizer(), "one model"),
        (lambda: Tokenizer(models.BPE), "call it"),
        (lambda: models.BPE({"a": 0}), "both vocab and merges"),
        (lambda: models.BPE({"a": 0}, [("a", "a")]), 'makes "aa", which is not'),
        (lambda: models.BPE({"a": 0}, ["a a"]), "pair of tokens"),
        (lambda: models.WordPiece(["a"]), "dict from token to id"),
        (lambda: models.WordLevel({"a": -1}), "the id of 'a'"),
        (lambda: models.Unigram([("a", -1)], 1), "past the 1 pieces"),
        (lambda: models.Unigram({"a": -1}), "a piece and its score"),
        (lambda: models.Unigram(alpha=0.1), "leave alpha out"),
        (lambda: normalizers.Replace(re.compile("a"), ""), "pass Regex"),
        (lambda: normalizers.Sequence(normalizers.NFD()), "takes a list"),
        (lambda: normalizers.Precompiled(b"x"), "charsmap"),
        (lambda: normalizers.Normalizer(), "not their base"),
        (lambda: Regex("("), "ends inside a group"),
        (lambda: pre_tokenizers.Split("a", "drop"), "merged_with_next"),
        (lambda: pre_tokenizers.Metaspace("ab"), "one character"),
        (lambda: pre_tokenizers.Digits("yes"), "True or False"),
        (lambda: pre_tokenizers.FixedLength(0), "at least 1"),
        (lambda: decoders.Fuse().decode([1]), "must be a str"),
        (lambda: processors.TemplateProcessing("[CLS] $A"), "list it in special_tokens"),
        (lambda: processors.TemplateProcessing("$A", "$A"), r"both \$A and \$B"),
        (lambda: processors.TemplateProcessing("$C"), r"a piece is \$A"),
        (lambda: processors.TemplateProcessing("x $A", None, [("x", None)]), "token_to_id gives"),
    ],
)
def test_a_wrong_argument_is_named(make, message):
    with pytest.raises((TypeError, tokweb.TokwebError), match=message):
        make()


def test_dropout_is_applied_and_saved():
    tok = Tokenizer(models.BPE({"a": 0, "aa": 1}, [("a", "a")], dropout=1.0))
    assert tok.encode("aa").ids == [token.id for token in tok.model.tokenize("aa")] == [0, 0]
    assert tokenizers.Tokenizer.from_str(tok.to_str()).model.dropout == 1


def test_a_template_reads_and_sets_as_the_reference_does():
    arguments = "x $0 $a:2", ["$1", "$b:3", "y:1"], [("x", 1), (2, "y")]
    ours = processors.TemplateProcessing(*arguments)
    theirs = tokenizers.processors.TemplateProcessing(*arguments)
    assert (repr(ours), ours.pair) == (repr(theirs), "$A:1 $B:3 y:1")
    ours.single = theirs.single = "y $ x"
    assert ours.__getstate__() == theirs.__getstate__()


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("BPE", ({"é": 0, "b": 1, "éb": 2}, [("é", "b")])),
        ("WordPiece", ({"é": 0, "##b": 1},)),
        ("WordLevel", ({str(number): number for number in range(120)},)),
        ("Unigram", ([("é", -1.5), ("b", -2.0)], 0)),
    ],
)
def test_a_model_prints_saves_and_reads_as_in_the_reference(name, arguments, tmp_path):
    ours, theirs = (getattr(library.models, name)(*arguments) for library in (tokweb, tokenizers))
    assert (repr(ours), str(ours)) == (repr(theirs), str(theirs))
    assert (ours.id_to_token(1), ours.token_to_id("é")) == (
        theirs.id_to_token(1),
        theirs.token_to_id("é"),
    )
    paths = ours.save(tmp_path, "my")
    written = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert paths == theirs.save(str(tmp_path), "my")
    assert written == {path: path.read_bytes() for path in tmp_path.iterdir()}
    if name != "Unigram":
        assert ours.read_file(*paths) == theirs.read_file(*paths)
        assert ours.from_file(*paths).spec == type(ours)(*paths).spec == ours.spec


def test_small_files_refuse_what_they_would_garble(tmp_path):
    with pytest.raises(SaveError, match=r"merges\.txt cannot hold"):
        models.BPE({"a": 0, " ": 1, "a ": 2}, [("a", " ")]).save(tmp_path)
    with pytest.raises(SaveError, match="gaps"):
        models.WordPiece({"a": 1}).save(tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_stages_of_other_formats_can_be_read_and_reused():
    import sentencepiece

    path = real_files.hub_file("t5-small", "spiece.model")
    tok, reference = tokweb.load(path), sentencepiece.SentencePieceProcessor(str(path))
    assert tok.normalizer.normalize_str("ﬁne  day") == reference.normalize("ﬁne  day")
    assert repr(tok.normalizer).startswith("SentencePieceNormalizer(")
    tok.normalizer = normalizers.Sequence([normalizers.Lowercase(), tok.normalizer])
    assert tok.encode("Fine Day", add_special_tokens=False).ids == reference.encode("fine day")


def test_a_spec_still_makes_a_tokenizer():
    description = spec.Spec(spec.WordLevel(VOCAB))
    assert Tokenizer(description).spec is Tokenizer(spec=description).spec is description


@pytest.mark.parametrize("name", ["gpt2", "llama2"])
def test_token_bytes_join_to_the_text(name):
    tok, text = Tokenizer.from_file(real_files.tokenizer_json(name)), "naïve 😀 海\n<s>"
    ids = tok.encode(text, add_special_tokens=False).ids
    assert b"".join(map(tok.token_bytes, ids)).lstrip(b" ") == text.encode()
    assert tok.token_bytes(10**6) is None


def test_token_bytes_drop_the_marks_of_a_spelling():
    tok = Tokenizer(models.WordPiece({"##s": 0, "<0x41>": 1}))
    tok.add_tokens(["##é"])
    assert list(map(tok.token_bytes, range(3))) == [b"s", b"<0x41>", "##é".encode()]
