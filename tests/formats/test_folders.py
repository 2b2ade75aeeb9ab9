"""Folders that hold no tokenizer, or one that their files alone do not describe."""

import json
import warnings

import pytest

import tokweb
from tests.support.binary_files import model_of
from tests.support.small_files import pretty, small, zipped
from tokweb import formats

MODEL = model_of([("a", 0)])
LETTERS = "\n".join("ABCDEFGHIJKLMNOPQRSTUVWXYZ")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def settings(**values):
    return {"tokenizer_config.json": json.dumps(values)}


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["run-1/tokenizer.json", "run-2/vocab.txt", "logs/a.log"], r"that do \(run-1, run-2\)"),
        (["README.md", "snapshots/abc/spiece.model"], r"that do \(snapshots/abc\)"),
        (["logs/a.log", "plots/a.png"], r"holds only subfolders \(logs, plots\)"),
        ([], "is empty"),
    ],
)
def test_a_folder_of_subfolders_says_where_to_look(tmp_path, names, message):
    with pytest.raises(tokweb.LoadError, match=message):
        tokweb.load(write(tmp_path, dict.fromkeys(names, "")))


def test_only_a_folder_with_sentencepiece_alone_warns_of_transformers(tmp_path):
    write(tmp_path, {"spiece.model": MODEL})
    with pytest.warns(UserWarning, match="transformers may number its tokens otherwise"):
        assert tokweb.load(tmp_path).encode("a").ids == [1]
    with warnings.catch_warnings(action="error"):
        tokweb.load(tmp_path / "spiece.model")
        tokweb.load(write(tmp_path, {"tokenizer.json": pretty(small())}))


def test_keras_is_named():
    keras = {"class_name": "Tokenizer", "config": {"word_index": '{"the": 1}', "lower": True}}
    with pytest.raises(tokweb.LoadError, match="is a Keras tokenizer"):
        tokweb.load({"tokenizer.json": json.dumps(keras)})


@pytest.mark.parametrize(
    ("vocab", "others", "cause"),
    [
        ("[UNK]\nthe 120\nof 80", {}, "a count or a score"),
        ("[UNK]\n▁the\ns", {}, "start with ▁"),
        ("[UNK]\nĠthe\ns", {}, "start with Ġ"),
        ("[UNK]\nth@@\ne", {}, "end with @@"),
        ("[UNK]\na\n##b", settings(word_tokenizer_type="mecab"), "word_tokenizer_type: BERT's is"),
        ("[UNK]\na\n##b", settings(auto_map={"AutoTokenizer": ["a.B"]}), "own code"),
        ("<unk>\nA", settings(tokenizer_class="EsmTokenizer"), '"EsmTokenizer" splits text'),
    ],
)
def test_another_kind_of_vocab_txt_is_refused(vocab, others, cause):
    with pytest.raises(tokweb.LoadError, match=cause):
        formats.read_spec({"vocab.txt": vocab, **others})


@pytest.mark.parametrize(
    ("vocab", "named", "sign"),
    [("[UNK]\n" + LETTERS, {}, "starts with"), ("<u>\n##a", {"unk_token": "<u>"}, "unknown token")],
)
def test_a_vocab_txt_unlike_berts_warns_unless_a_config_names_bert(vocab, named, sign):
    with pytest.warns(UserWarning, match=f"read as BERT's vocabulary.*{sign}"):
        tokweb.load({"vocab.txt": vocab, **settings(**named)})
    with warnings.catch_warnings(action="error"):
        tokweb.load({"vocab.txt": vocab, **settings(tokenizer_class="BertTokenizer", **named)})


@pytest.mark.parametrize(
    "files",
    [
        {"vocab.json": '{"a": 0}', "merges.txt": "", **settings(tokenizer_class="CLIPTokenizer")},
        {"vocab.json": '{"a": 0}', **settings(tokenizer_class="Wav2Vec2CTCTokenizer")},
        {"vocab.json": '{"a": 0}', "source.spm": MODEL, "target.spm": MODEL, **settings()},
        {"vocab.txt": "<unk>\nA", **settings(tokenizer_class="EsmTokenizer")},
    ],
    ids=["CLIP", "Wav2Vec2", "Marian", "ESM"],
)
def test_the_class_is_asked_where_files_do_not_say_the_pipeline(files, tmp_path):
    built = formats.read_spec(pretty(small()))

    def by_class(given):
        assert {name: bool(file.read()) for name, file in given.items()} == {
            name: bool(content) for name, content in files.items()
        }
        return built

    nested = {f"tokenizer/{name}": content for name, content in files.items()}
    for source in (files, zipped(nested), write(tmp_path, nested)):
        assert formats.read_spec(source, by_class=by_class) is built
        with formats.opened(source) as given:
            by_class(given)
        with pytest.raises(tokweb.LoadError):
            formats.read_spec(source, by_class=lambda _: None)
