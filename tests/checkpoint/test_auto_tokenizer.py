"""The methods and attributes that all classes share."""

import copy
import errno
import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest import mock

import numpy
import pytest
import tokenizers
import transformers

import tokweb
from tests.support import checkpoints, real_files
from tests.support.checkpoints import (
    assert_alike,
    both,
    marian_files,
    plain,
    small_tokenizer_json,
    write,
)
from tests.support.reference import outcome
from tokweb import AddedToken, AutoTokenizer
from tokweb.errors import SaveError, SettingError

pytestmark = pytest.mark.slow

REPORTED = Path(__file__).parents[1] / "data" / "reported_auto.jsonl"
CASES = list(map(json.loads, REPORTED.read_text(encoding="utf-8").splitlines()))
TEXT, PAIR = "The unfolding rules, café.", "Are they 42?"


def small(tmp_path, name="BertTokenizer", kind="wordpiece", **settings):
    config = {"tokenizer_class": name, **settings}
    files = {"tokenizer.json": small_tokenizer_json(kind), "tokenizer_config.json": config}
    return write(tmp_path / name, files)


@pytest.fixture
def bert(tmp_path):
    return AutoTokenizer.from_pretrained(small(tmp_path))


@pytest.fixture(params=["BERT", "GPT-2", "Marian", "ESM"])
def pair_of_tokenizers(request, tmp_path):
    if request.param == "Marian":
        return both(write(tmp_path, marian_files()))
    if request.param == "ESM":
        vocab = "\n".join(["<cls>", "<pad>", "<eos>", "<unk>", *"LAGVTaehr.", "<null_1>", "<mask>"])
        return both(write(tmp_path, {"vocab.txt": vocab, "config.json": {"model_type": "esm"}}))
    if request.param == "GPT-2":
        return both(small(tmp_path, "GPT2Tokenizer", "bytes", pad_token="<pad>"))
    return both(small(tmp_path))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_a_reported_case(case, tmp_path):
    folder = real_files.tokenizer_json(case["tokenizer"]).parent
    config = json.loads((folder / "tokenizer_config.json").read_bytes()) | case.get("config", {})
    files = {path.name: path.read_bytes() for path in folder.glob("*.json")}
    tok = AutoTokenizer.from_pretrained(write(tmp_path, files | {"tokenizer_config.json": config}))
    result = getattr(tok, case["call"])(*case["args"], **case["kwargs"])
    assert {key: result[key] for key in case["want"]} == case["want"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(3))
def test_random_changes_leave_both_alike(pair_of_tokenizers, seed):
    rng = random.Random(seed)
    for _ in range(8):
        content = rng.choice(["<a>", "<b>", "New word", "the", "<pad>", "Ünï"])
        flags = {flag: rng.random() < 0.3 for flag in ("lstrip", "rstrip", "special")}
        is_plain, role = rng.random() < 0.5, rng.choice(["pad_token", "mask_token", "bos_token"])
        keeps, special, step = rng.random() < 0.5, rng.random() < 0.5, rng.randrange(7)
        results = []
        for tok, library in zip(pair_of_tokenizers, (tokweb, transformers), strict=True):
            token = content if is_plain else library.AddedToken(content, **flags)
            if step == 0:
                results.append(tok.add_tokens(token, special_tokens=special))
            elif step == 1:
                results.append(tok.add_tokens([token, "<c>"]))
            elif step == 2:
                results.append(tok.add_special_tokens({role: token}))
            elif step == 3:
                results.append(
                    tok.add_special_tokens({"additional_special_tokens": [token]}, keeps)
                )
            elif step == 4:
                setattr(tok, f"{role}_id", 7)
            elif step == 5:
                tok.padding_side, tok.truncation_side, tok.model_max_length = "left", "left", 16
            elif tok.is_fast:
                tok.add_bos_token, tok.add_eos_token = keeps, special
        assert results[:1] == results[1:]
    ours, theirs = pair_of_tokenizers
    assert ours.get_vocab() == theirs.get_vocab()
    assert ours.convert_tokens_to_ids(["?!?", "<a>"]) == theirs.convert_tokens_to_ids(
        ["?!?", "<a>"]
    )
    assert_alike(ours, theirs, seed=seed, strings=25, calls=15)
    assert_alike(pickle.loads(pickle.dumps(ours)), theirs, strings=5, calls=3)


def test_positions_map_alike(tmp_path):
    ours, theirs = (tok([TEXT, PAIR], [PAIR, TEXT], padding=True) for tok in both(small(tmp_path)))
    width = len(theirs["input_ids"][0])
    for position in range(width):
        for place in ([position], [1, position]):
            for method in ("token_to_sequence", "token_to_word", "token_to_chars"):
                assert getattr(ours, method)(*place) == getattr(theirs, method)(*place)
            for sequence in (0, 1):
                for method in ("word_to_tokens", "char_to_token", "char_to_word", "word_to_chars"):
                    found, expected = (
                        outcome(partial(getattr(result, method), *place, sequence_index=sequence))
                        for result in (ours, theirs)
                    )
                    # For a word that is not there, transformers trips over its own None.
                    assert found == (None if isinstance(expected, TypeError) else expected)
    assert ours.token_to_chars(1).end == theirs.token_to_chars(1).end
    assert (ours.n_sequences, ours[1].ids, ours.input_ids) == (2, theirs[1].ids, theirs.input_ids)
    assert pickle.loads(pickle.dumps(ours)).word_ids(1) == theirs.word_ids(1)
    assert copy.deepcopy(ours) == ours.copy() == theirs


@pytest.mark.filterwarnings("ignore")
def test_pad_is_alike(tmp_path):
    ours, theirs = both(small(tmp_path))
    rng = random.Random(0)
    for _ in range(200):
        asked = {"return_special_tokens_mask": True, "return_attention_mask": rng.random() < 0.5}
        texts = rng.sample([TEXT, PAIR, "", "a"], rng.randint(1, 3))
        shape = rng.choice(["one", "list", "columns", "arrays"])
        keywords = {
            "padding": rng.choice([True, False, "max_length"]),
            "max_length": rng.choice([None, 6, 30]),
            "pad_to_multiple_of": rng.choice([None, 8]),
            "padding_side": rng.choice([None, "left"]),
            "return_attention_mask": rng.choice([None, True, False]),
            "return_tensors": rng.choice([None, "np"]),
        }

        def padded(tok, shape=shape, texts=texts, asked=asked, keywords=keywords):
            # transformers makes no array of one example's bare number.
            label = [1] if shape == "one" else 1
            examples = [{**tok(text, **asked), "label": label} for text in texts]
            if shape == "arrays":
                examples = [{key: numpy.array(row[key]) for key in row} for row in examples]
            given = {"one": examples[0], "columns": tok(texts, **asked)}.get(shape, examples)
            return plain(tok.pad(given, **keywords))

        assert padded(ours) == padded(theirs), (shape, keywords)


def test_decode_takes_ids_in_any_shape(tmp_path):
    ours, theirs = both(small(tmp_path))
    rows = theirs([TEXT, PAIR], padding=True)["input_ids"]
    for ids in (rows, rows[0], rows[0][1], numpy.array(rows), numpy.int64(50), [], [[]]):
        assert ours.decode(ids) == theirs.decode(ids)
    for ids in (rows, rows[0], numpy.array(rows), list(numpy.array(rows)), []):
        assert ours.batch_decode(ids, True) == theirs.batch_decode(ids, True)
    expected = theirs.get_special_tokens_mask(rows[1], already_has_special_tokens=True)
    assert ours.get_special_tokens_mask(rows[1], already_has_special_tokens=True) == expected


def test_the_backend_follows_roles_and_templates(bert):
    backend = bert.backend_tokenizer
    bert.eos_token, bert.mask_token, bert.chat_template = "[SEP]", None, "{{ eos_token }}"
    assert backend.spec.roles == {
        "eos": "[SEP]",
        "unk": "[UNK]",
        "sep": "[SEP]",
        "pad": "[PAD]",
        "cls": "[CLS]",
    }
    assert backend.spec.chat_templates == {"default": "{{ eos_token }}"}
    bert.chat_template = {"default": "a", "tool_use": "b"}
    assert backend.spec.chat_templates == bert.chat_template == {"default": "a", "tool_use": "b"}
    bert.chat_template = None
    assert backend.spec.chat_templates == {}


@pytest.mark.parametrize(
    ("stage", "make"),
    [
        ("normalizer", lambda library: library.normalizers.Replace("u", "o")),
        ("pre_tokenizer", lambda library: library.pre_tokenizers.WhitespaceSplit()),
        ("post_processor", lambda library: library.processors.BertProcessing(("a", 9), ("b", 8))),
        ("decoder", lambda library: library.decoders.Fuse()),
    ],
)
def test_a_stage_that_is_assigned_to_the_backend_is_followed_and_saved(stage, make, tmp_path):
    ours, theirs = both(small(tmp_path))
    setattr(ours.backend_tokenizer, stage, make(tokweb))
    setattr(theirs.backend_tokenizer, stage, make(tokenizers))
    assert_alike(ours, theirs, strings=10, calls=10)
    ours.save_pretrained(tmp_path / "saved")
    for again in both(tmp_path / "saved"):
        assert again(TEXT, PAIR) == theirs(TEXT, PAIR)
        assert again.decode(again.encode(TEXT)) == theirs.decode(theirs.encode(TEXT))


def test_saving_warns_of_a_role_that_loading_would_make_special(bert, tmp_path):
    bert.pad_token = "a"
    with pytest.warns(UserWarning, match="'a' has a role but is not an added token"):
        bert.save_pretrained(tmp_path / "saved")
    assert both(tmp_path / "saved")[1].encode(TEXT) != bert.encode(TEXT)


def test_saving_keeps_the_backends_lowercase(tmp_path):
    tok = AutoTokenizer.from_pretrained(small(tmp_path, "GPT2Tokenizer", "bytes"))
    expected = tok.encode(TEXT.lower())
    tok.backend_tokenizer.lowercase = True
    tok.save_pretrained(tmp_path / "saved")
    assert [again.encode(TEXT) for again in both(tmp_path / "saved")] == [expected] * 2


def test_saving_says_what_to_do_about_a_read_only_folder(bert, tmp_path, monkeypatch):
    monkeypatch.setattr("os.mkdir", mock.Mock(side_effect=OSError(errno.EROFS, "Read-only")))
    with pytest.raises(OSError, match="pick a folder that you may write to"):
        bert.save_pretrained(tmp_path / "saved")


def test_a_copy_has_its_own_settings(bert):
    twin = copy.copy(bert)
    twin.add_special_tokens({"pad_token": "<own>"})
    twin.chat_template = "x"
    assert (bert.pad_token, bert.chat_template, len(bert)) == ("[PAD]", None, len(twin) - 1)


def test_threads_can_call_with_different_options(bert):
    with ThreadPoolExecutor(4) as pool:
        lengths = list(range(3, 40)) * 5
        options = {"padding": "max_length", "truncation": True}
        rows = pool.map(lambda length: bert.encode(TEXT, max_length=length, **options), lengths)
        assert list(map(len, rows)) == lengths


@pytest.mark.parametrize("templates", ["{{ 1 }}", {"default": "a\n", "tool_use": "b"}])
def test_saving_keeps_chat_templates(bert, templates, tmp_path):
    bert.chat_template = templates
    paths = bert.save_pretrained(tmp_path / "saved")
    assert all(Path(path).is_file() for path in paths)
    assert [tok.chat_template for tok in both(tmp_path / "saved")] == [templates] * 2


def test_gguf_takes_the_classs_pipeline_and_the_chat_template(tmp_path):
    ours, theirs = both(small(tmp_path, "GPT2Tokenizer", "bytes", chat_template="{{ 1 }}"))
    tokweb.write_gguf(ours, tmp_path / "written.gguf")
    written = tokweb.load(tmp_path / "written.gguf")
    assert written.encode(PAIR).ids == theirs.encode(PAIR)
    assert written.spec.chat_templates == {"default": "{{ 1 }}"}


def test_saving_keeps_a_template_that_the_class_would_undo(tmp_path):
    tok = AutoTokenizer.from_pretrained(small(tmp_path, "GPTNeoXTokenizer", "bytes"))
    tok.add_eos_token = True
    tok.save_pretrained(tmp_path / "saved")
    assert tok.encode(TEXT)[-1] == tok.eos_token_id
    assert [again.encode(TEXT) for again in both(tmp_path / "saved")] == [tok.encode(TEXT)] * 2


@pytest.mark.filterwarnings("ignore")
def test_saving_over_older_files(pair_of_tokenizers, tmp_path):
    ours, _ = pair_of_tokenizers
    older = {"special_tokens_map.json": {"pad_token": "<old>"}, "added_tokens.json": {"<old>": 999}}
    ours.add_tokens([AddedToken("rules", lstrip=True), "<new>"])
    ours.save_pretrained(write(tmp_path / "saved", older))
    texts = checkpoints.sample_texts(ours, 20, seed=0)
    for again in both(tmp_path / "saved"):
        assert (len(again), again(texts, padding=True)) == (len(ours), ours(texts, padding=True))


def test_saving_refuses_what_cannot_be_a_file(bert, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SaveError, match="takes a folder"):
        bert.save_pretrained(tmp_path / "file")
    bert.chat_template = {"../outside": "a"}
    with pytest.raises(SaveError, match="cannot be a file's name"):
        bert.save_pretrained(tmp_path / "saved")
    assert not (tmp_path / "saved").exists()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda tok: tok(), "nothing to encode"),
        (lambda tok: tok(7), "must be a str or a list"),
        (lambda tok: tok(["a", "b"], "c"), "list of as many"),
        (lambda tok: tok("a", padding="yes"), "padding must be one of"),
        (lambda tok: tok("a", return_tensors="tf"), "'np' or 'pt'"),
        (lambda tok: tok("a", padding_side="up"), "padding_side must be one of"),
        (
            lambda tok: tok("a", padding=True, truncation=True, max_length=5, pad_to_multiple_of=2),
            "a multiple",
        ),
        (
            lambda tok: (setattr(tok, "pad_token", None), tok("a", padding=True)),
            "pad_token is not set",
        ),
        (lambda tok: setattr(tok, "pad_token", 0), "takes a str or a tokweb.AddedToken, not int"),
        (lambda tok: tok.add_special_tokens({"pad": "x"}), "'pad' is not one of"),
        (lambda tok: tok.pad({"ids": [1]}), "needs input_ids"),
        (lambda tok: tok.pad({"input_ids": [[1]]}).word_ids(), "only its columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named(bert, mistake, message):
    with pytest.raises(SettingError, match=message):
        mistake(bert)


def test_a_batch_item_that_is_no_text_is_named(bert):
    with pytest.raises(TypeError, match="item 1 is nan, but must be a str"):
        bert(["a", float("nan")])


def test_what_transformers_passes_over_gets_a_warning(bert):
    with pytest.warns(UserWarning, match="ignores trunction"):
        bert(TEXT, trunction=True)
    with pytest.warns(UserWarning, match="no length to cut or pad to"):
        bert(TEXT, truncation=True)
    bert.model_max_length = 4
    with pytest.warns(UserWarning, match=r"more tokens than model_max_length \(4\)"):
        bert(TEXT)


def test_an_empty_batch_gives_empty_columns(bert):
    assert bert([], padding=True) == {"input_ids": [], "token_type_ids": [], "attention_mask": []}


def test_encode_takes_its_options_in_transformers_order(tmp_path):
    arguments = (TEXT, None, True, "max_length", True, 40, 0, "left", "np")
    ours, theirs = (tok.encode(*arguments).tolist() for tok in both(small(tmp_path)))
    assert ours == theirs
