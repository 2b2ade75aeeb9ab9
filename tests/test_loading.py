"""`load` on folders, and `write_gguf`."""

import gzip
import io
import json
import struct

import pytest
import sentencepiece

from tests.support import real_files
from tests.support.small_files import pretty, small, zipped
from tokweb import LoadError, load, write_gguf
from tokweb.errors import SaveError, SettingError

pytestmark = pytest.mark.filterwarnings(
    "ignore:.*as sentencepiece reads it", "ignore:the GGUF file"
)

TOKENIZER = pretty(small())


def folder(path, files):
    for name, data in files.items():
        (path / name).parent.mkdir(exist_ok=True, parents=True)
        (path / name).write_bytes(data)
    return path


@pytest.fixture(params=["folder", "mapping", "dropped folder", "zip"])
def pack(request, tmp_path):
    return {
        "folder": lambda files: folder(tmp_path, files),
        "mapping": lambda files: files,
        "dropped folder": lambda files: {f"m/{n}": io.BytesIO(d) for n, d in files.items()},
        "zip": lambda files: zipped({f"a/m/{name}": data for name, data in files.items()}),
    }[request.param]


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    """Each form's files, best first, under the format that a summary names."""
    path = tmp_path_factory.mktemp("gguf") / "model.gguf"
    write_gguf(load(real_files.tokenizer_json("bert-base-uncased")), path, lossy=True)
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["ab ab ba"]), model_writer=model, vocab_size=6, minloglevel=2
    )
    return {
        "tokenizer.json": {"tokenizer/tokenizer.json": TOKENIZER},
        "GGUF": {"model.gguf": path.read_bytes()},
        "SentencePiece": {"spiece.model": model.getvalue()},
        "vocab.json": {"vocab.json": b'{"a": 0, "aa": 1}', "merges.txt": b"a a"},
        "vocab.txt": {"vocab.txt": b"[UNK]\n"},
    }


@pytest.mark.parametrize("missing", range(5))
def test_the_best_form_in_a_folder_is_used(missing, forms, pack):
    present = list(forms)[missing:]
    files = {name: data for form in present for name, data in forms[form].items()}
    provenance = load(pack(files | {"model.safetensors": b"\0" * 9})).spec.provenance
    assert provenance.format.startswith(present[0])
    assert provenance.files[0].endswith(next(iter(forms[present[0]])))


@pytest.mark.parametrize("form", ["tokenizer.json", "GGUF", "SentencePiece", "vocab.txt"])
def test_content_outranks_a_name(form, forms):
    (data,) = forms[form].values()
    sources = [data, gzip.compress(data), {"x.model": data}, {"blob": data, "notes": b"hello"}]
    for source in [*sources, {"tokenizer.json": data, "README.md": b""}]:
        assert load(source).spec.provenance.format.startswith(form)


def test_roles_are_strings_or_objects_and_change_no_id(pack):
    config = {
        "eos_token": {"__type": "AddedToken", "content": "ab", "lstrip": True},
        "mask_token": "<new>",
        "pad_token": None,
        "do_lower_case": True,
        "add_bos_token": True,
        "model_max_length": float("inf"),
    }
    files = {
        "tokenizer/tokenizer.json": TOKENIZER,
        "tokenizer/tokenizer_config.json": pretty(config),
    }
    tok = load(pack(files | {"special_tokens_map.json": b'{"sep_token": "b"}'}))
    assert (tok.special["eos"].id, tok.special["sep"].id) == (6, 3)
    assert tok.encode("A aab").ids == [0, 7]
    assert tok.spec.provenance.config["do_lower_case"] is True
    with pytest.raises(KeyError, match="'<new>', which is not in the vocabulary"):
        tok.special["mask"]
    with pytest.raises(KeyError, match="no pad token"):
        tok.special["pad"]


@pytest.mark.parametrize(("extra", "winner"), [({}, "b"), ({"added_tokens_decoder": {}}, "a")])
def test_the_token_map_overrides_only_an_old_config(extra, winner):
    files = {"tokenizer.json": TOKENIZER, "special_tokens_map.json": b'{"eos_token": "b"}'}
    tok = load(files | {"tokenizer_config.json": pretty({"eos_token": "a"} | extra)})
    assert tok.special["eos"].content == winner


@pytest.mark.parametrize("name", ["tokenizer_config (1).json", "settings.json"])
def test_renamed_downloads_still_pair_up(name):
    config = '{"eos_token": "a"}'.encode("utf-16")
    assert load({name: config, "tokenizer (1).json": TOKENIZER}).special["eos"].id == 2


def test_a_real_config_names_the_roles():
    names = ("tokenizer.json", "tokenizer_config.json")
    files = {
        name: real_files.hub_file("SmolLM2-135M-Instruct", name).read_bytes() for name in names
    }
    config, special = json.loads(files[names[1]]), load(files).special
    for role in ("bos", "eos", "pad", "unk"):
        assert (
            config["added_tokens_decoder"][str(special[role].id)]["content"]
            == config[f"{role}_token"]
        )


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"tokenizer_config.json": b"{}", "config.json": b"{}"}, "tokenizer_config.json is just"),
        ({"tokenizer.json": TOKENIZER[:50], "vocab.txt": b"[UNK]\n"}, "tokenizer.json is cut off"),
        ({"a.json": TOKENIZER, "b.json": TOKENIZER}, r"several tokenizers \(.*a.json, .*b.json\)"),
        ({"tokenizer.json": TOKENIZER, "tokenizer_config.json": b"{"}, "config.json is cut off"),
        (
            {"tokenizer.json": TOKENIZER, "tokenizer_config.json": b'{"pad_token": 0}'},
            "tokenizer_config.json: pad_token: expected a token",
        ),
        ({}, "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_folder_is_refused_with_the_cause(files, message, pack):
    with pytest.raises(LoadError, match=message):
        load(pack(files))


def test_a_missing_path_is_both_kinds_of_error(tmp_path):
    with pytest.raises(LoadError, match="no such file") as caught:
        load(tmp_path / "nothing.json")
    assert isinstance(caught.value, FileNotFoundError)


def test_rank_options_are_not_ignored_for_other_formats():
    with pytest.raises(SettingError, match=r"a split rule is for rank files.*leave out split="):
        load(TOKENIZER, split="gpt2")


def test_only_the_header_of_a_large_gguf_is_read(forms, tmp_path):
    with open(folder(tmp_path, forms["GGUF"]) / "model.gguf", "ab") as stream:
        stream.truncate(5 * 2**30)
    assert load(tmp_path).encode("hello").ids == [101, 7592, 102]


def test_write_gguf_does_not_replace_a_models_weights(forms, tmp_path):
    model = b"GGUF" + struct.pack("<IQQ", 3, 291, 0)
    path = folder(tmp_path, {"model.gguf": model}) / "model.gguf"
    with pytest.raises(SaveError, match="holds model weights"):
        write_gguf(load(forms["GGUF"]), path)
    assert path.read_bytes() == model
