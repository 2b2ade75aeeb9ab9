"""The ways to an AutoTokenizer, and `load`'s fallback on the table of classes."""

import gzip
import json

import pytest

from tests.support import checkpoints, real_files
from tests.support.checkpoints import (
    assert_alike,
    both,
    marian_files,
    real_files_of,
    small_sentencepiece,
    small_tokenizer_json,
    vocabulary_files,
    write,
)
from tests.support.small_files import zipped
from tokweb import AutoTokenizer, LoadError, builders, load
from tokweb.checkpoint import as_transformers, load_as_transformers

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]

TEXT = "The  rules 12 </s>"


def naming(name, **settings):
    return {"tokenizer_config.json": {"tokenizer_class": name, **settings}}


def read(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_name_on_the_hub():
    real_files.needs_download()
    tok = AutoTokenizer.from_pretrained("google/flan-t5-small", padding_side="left", use_fast=True)
    assert tok(["Hello </s>", ""], padding=True).input_ids == [[8774, 1, 1], [0, 0, 1]]
    assert tok.name_or_path == "google/flan-t5-small"


def test_the_sources_that_load_takes(tmp_path):
    files = {"tokenizer.json": small_tokenizer_json("bytes")} | naming("RobertaTokenizer")
    _, theirs = both(write(tmp_path / "a" / "b", files))
    data = read(tmp_path / "a" / "b")
    config = {"tokenizer_config.json": data["tokenizer_config.json"]}
    for source in (
        data,
        zipped({f"model/{name}": content for name, content in data.items()}),
        {f"tokenizer/{name}": content for name, content in data.items()},
        {"tokenizer (1).json": data["tokenizer.json"], **config},
        {"tokenizer.json.gz": gzip.compress(data["tokenizer.json"]), **config},
    ):
        assert load_as_transformers(source).encode(TEXT) == theirs.encode(TEXT)
    assert AutoTokenizer.from_pretrained(tmp_path / "a", subfolder="b")(TEXT) == theirs(TEXT)
    assert load_as_transformers(data["tokenizer.json"]).class_name == "TokenizersBackend"


def test_vocabulary_files_with_a_prefix(tmp_path):
    files = vocabulary_files("bytes")
    _, theirs = both(write(tmp_path / "usual", files | naming("RobertaTokenizer")))
    renamed = {f"mine-{name}": content for name, content in files.items()}
    folder = write(tmp_path / "prefixed", renamed | naming("RobertaTokenizer"))
    assert_alike(AutoTokenizer.from_pretrained(folder), theirs)


@pytest.mark.parametrize(
    "files",
    [
        lambda: vocabulary_files("bytes") | naming("RobertaTokenizer"),
        lambda: vocabulary_files("wordpiece") | {"config.json": {"model_type": "bert"}},
        lambda: {"spiece.model": small_sentencepiece("unigram")} | naming("T5Tokenizer"),
        lambda: {"tokenizer.model": small_sentencepiece("bpe")} | naming("LlamaTokenizer"),
    ],
)
def test_the_view_from_a_tokenizer_of_other_files(files, tmp_path):
    _, theirs = both(write(tmp_path, files()))
    assert_alike(as_transformers(load(tmp_path)), theirs)


def test_the_view_leaves_the_tokenizer_alone(tmp_path):
    files = {"tokenizer.json": small_tokenizer_json("bytes")}
    tok = load(write(tmp_path, files | naming("TokenizersBackend", pad_token="<new>")))
    before = tok.spec
    view = as_transformers(tok)
    view.add_tokens("more")
    assert tok.spec is before
    assert len(view) == tok.get_vocab_size() + 2


def test_there_is_no_view_without_a_config(tmp_path):
    files = {"tokenizer.json": small_tokenizer_json("bytes")}
    assert as_transformers(load(write(tmp_path, files))) is None
    assert as_transformers(builders.bpe(["a"], [])) is None
    write(tmp_path, naming("GPT2Tokenizer"))
    assert as_transformers(AutoTokenizer.from_pretrained(tmp_path)) is None


def test_fix_mistral_regex(tmp_path):
    document = json.loads(small_tokenizer_json("bytes"))
    vocab = document["model"]["vocab"]
    vocab |= {f"<{id}>": id for id in range(len(vocab), 100_001)}
    files = {"tokenizer.json": document, "config.json": {"model_type": "mistral"}}
    ours, theirs = both(write(tmp_path, files), fix_mistral_regex=True)
    assert ours(TEXT + " camelCase").word_ids() == theirs(TEXT + " camelCase").word_ids()
    assert ours(TEXT).word_ids() != AutoTokenizer.from_pretrained(tmp_path)(TEXT).word_ids()


FALLBACKS = {
    "CLIP": lambda: vocabulary_files("suffixed") | naming("CLIPTokenizer"),
    "Qwen": lambda: vocabulary_files("bytes") | naming("Qwen2Tokenizer"),
    "Whisper": lambda: real_files_of("whisper-tiny", without=["tokenizer.json"]),
    "Marian": marian_files,
    "ESM": lambda: real_files_of("esm2_t6_8M_UR50D"),
    "Wav2Vec2": lambda: real_files_of("wav2vec2-base-960h"),
    "Wav2Vec2, lower case": lambda: (
        real_files_of("wav2vec2-base-960h") | naming("Wav2Vec2CTCTokenizer", do_lower_case=True)
    ),
}


@pytest.mark.parametrize("name", FALLBACKS)
def test_load_falls_back_on_the_class(name, tmp_path):
    ours, theirs = both(write(tmp_path, FALLBACKS[name]()))
    tok = load(tmp_path)
    texts = checkpoints.sample_texts(ours, 100, seed=0)
    if not theirs.is_fast:
        # Beside an added token, Python strips these controls and `tokenizers` does not.
        texts = [text.replace("\x1c", "").replace("\x1f", "") for text in texts]
    for text in (*texts, ">>fr<< the rules"):
        assert tok.encode(text).ids == theirs.encode(text), text
    assert tok.encode("A B", "C").ids == theirs.encode("A B", "C")
    assert as_transformers(tok) is None


def test_load_knows_clip_and_marian_without_a_config(tmp_path):
    clip = vocabulary_files("suffixed")
    for token in ("<|startoftext|>", "Ġ</w>"):
        clip["vocab.json"].setdefault(token, len(clip["vocab.json"]))
    for name, files in {"CLIPTokenizer": clip, "MarianTokenizer": marian_files()}.items():
        _, theirs = both(write(tmp_path / name, files | naming(name)))
        (tmp_path / name / "tokenizer_config.json").unlink()
        assert load(tmp_path / name).encode(TEXT).ids == theirs.encode(TEXT)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (lambda: vocabulary_files("bytes"), "no config names a class.*tokenizer_type="),
        (lambda: naming("T5Tokenizer"), "T5Tokenizer needs spiece.model or tokenizer.json"),
        (
            lambda: {"tokenizer.model": "IQ== 0\nIg== 1\n"} | naming("LlamaTokenizer"),
            "holds ranks.*tokweb.load",
        ),
        (lambda: {"tokenizer.json": "{"}, "tokenizer.json is cut off"),
        (
            lambda: {"tokenizer.json": small_tokenizer_json("bytes")} | naming("T5Tokenizer"),
            "for Unigram",
        ),
        (
            lambda: vocabulary_files("bytes") | naming("GPT2Tokenizer", eos_token=5),
            "eos_token: expected a token",
        ),
        (
            lambda: vocabulary_files("bytes") | naming("GPT2Tokenizer", padding_side="up"),
            "padding_side: unknown side",
        ),
        (
            lambda: vocabulary_files("wordpiece") | naming("BertTokenizer", cls_token=None),
            "cls_token is not set",
        ),
        (lambda: marian_files() | {"vocab.json": {"a": 0, "b": 1}}, "lacks the unknown token"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(files, message, tmp_path):
    with pytest.raises(LoadError, match=message):
        AutoTokenizer.from_pretrained(write(tmp_path, files()))


def test_a_missing_folder_is_not_looked_for_on_the_hub(tmp_path):
    with pytest.raises(FileNotFoundError, match="no such file or folder"):
        AutoTokenizer.from_pretrained(tmp_path / "missing")
