"""The choice of a class, against transformers' own."""

import importlib
import json
import random
import re
from pathlib import Path
from unittest import mock

import pytest
import transformers
from transformers.convert_slow_tokenizer import SLOW_TO_FAST_CONVERTERS
from transformers.models.auto import tokenization_auto as reference

from tests.support.checkpoints import small_tokenizer_json, write
from tokweb import AutoTokenizer, LoadError, load
from tokweb.checkpoint import UnsupportedClassError, as_transformers, names
from tokweb.checkpoint.auto_tokenizer import _SUBCLASSES, class_of_row
from tokweb.checkpoint.classes import CLASSES

pytestmark = pytest.mark.slow

REMOTE = {"AutoTokenizer": ["tokenization_own.OwnTokenizer", None]}


def folder_with(tmp_path, kind="marked", model=None, **settings):
    files = {"tokenizer.json": small_tokenizer_json(kind), "tokenizer_config.json": settings}
    return write(tmp_path, files | {"config.json": model or {}})


def our_choice(folder, **keywords):
    try:
        return AutoTokenizer.from_pretrained(folder, **keywords).class_name
    except UnsupportedClassError as error:
        return error.name


def their_choice(folder, **keywords):
    name_only = classmethod(lambda cls, *arguments, **keywords: cls.__name__)
    with mock.patch.object(transformers.PreTrainedTokenizerBase, "from_pretrained", name_only):
        return transformers.AutoTokenizer.from_pretrained(folder, **keywords)


def test_the_lists_are_those_of_transformers():
    listed = {key: name for key, name in reference.TOKENIZER_MAPPING_NAMES.items() if name}
    expected = {key: name.removesuffix("Fast") for key, name in listed.items()}
    # transformers lists this one only where g2p_en is installed.
    expected["fastspeech2_conformer"] = "FastSpeech2ConformerTokenizer"
    assert expected == names.CLASS_OF_MODEL_TYPE
    assert names.OVERRULED_MODEL_TYPES == reference.MODELS_WITH_INCORRECT_HUB_TOKENIZER_CLASS
    assert list(names.GENERIC_REPOS) == reference.MODEL_IDS_TO_TOKENIZERS_BACKEND
    models = importlib.import_module("transformers.models.auto.configuration_auto")
    named = {key for key, name in listed.items() if name != names.GENERIC}
    assert named - models.CONFIG_MAPPING_NAMES.keys() == names.MODEL_TYPES_WITHOUT_MODEL


def test_every_class_of_transformers_is_known_by_name():
    exported = {name for name in dir(transformers) if name.endswith("Tokenizer")}
    exported = (exported | SLOW_TO_FAST_CONVERTERS.keys()) - {
        "AutoTokenizer",
        "PreTrainedTokenizer",
    }
    assert exported <= names.CLASS_NAMES | names.ALIASES.keys()
    for alias, name in names.ALIASES.items():
        assert reference.tokenizer_class_from_name(alias).__name__ == name
    assert CLASSES.keys() <= names.CLASS_NAMES


def test_random_configs_choose_alike(tmp_path):
    rng = random.Random(0)
    classes = [None, None, "LlamaTokenizer", "LlamaTokenizerFast", "PreTrainedTokenizerFast"]
    classes += ["GPT2TokenizerFast", "BartTokenizer", "BloomTokenizerFast", "MadeUpTokenizer"]
    classes += ["ElectraTokenizer", "TapasTokenizer", "Qwen2Tokenizer", "PreTrainedTokenizer"]
    types = [None, "llama", "gpt2", "qwen2", "qwen3", "phi3", "mistral", "granite", "made_up"]
    types += ["bart", "code_llama", "gpt-sw3", "luke", "modernbert"]
    for _ in range(120):
        declared, model_type = rng.choice(classes), rng.choice(types)
        settings = {"tokenizer_class": declared} if declared else {}
        model = {"model_type": model_type} if model_type else {}
        if not declared and rng.random() < 0.3:
            model["tokenizer_class"] = rng.choice(["BertTokenizer", "LlamaTokenizer"])
        if rng.random() < 0.1:
            model["model_name"] = "phi3"
        if model_type in ("gpt2", "phi3") and rng.random() < 0.3:
            settings["auto_map"] = REMOTE
        folder = folder_with(tmp_path, rng.choice(["marked", "bytes"]), model, **settings)
        assert our_choice(folder) == their_choice(folder), (settings, model)


def test_an_encoder_decoder_goes_by_its_encoder(tmp_path):
    parts = {"encoder": {"model_type": "bert"}, "decoder": {"model_type": "gpt2"}}
    folder = folder_with(tmp_path, model={"model_type": "encoder-decoder", **parts})
    assert our_choice(folder) == their_choice(folder) == "BertTokenizer"


def test_some_hub_names_get_the_generic_class(tmp_path, monkeypatch):
    name = "deepseek-ai/DeepSeek-Coder-7b"
    folder_with(tmp_path / name, model={"model_type": "llama"}, tokenizer_class="GPT2Tokenizer")
    monkeypatch.chdir(tmp_path)
    assert our_choice(name) == their_choice(name) == names.GENERIC


def test_tokenizer_type_outranks_the_configs(tmp_path):
    folder = folder_with(tmp_path, tokenizer_class="XLNetTokenizer")
    assert our_choice(folder, tokenizer_type="bart") == their_choice(folder, tokenizer_type="bart")
    with pytest.raises(ValueError, match="must be a model type"):
        our_choice(folder, tokenizer_type="BartTokenizer")


def test_every_other_class_is_refused_by_name(tmp_path):
    for name in names.CLASS_NAMES - CLASSES.keys() - names.ALIASES.keys():
        folder_with(tmp_path, tokenizer_class=name)
        with pytest.raises(
            LoadError, match=f"with {name}, a class that .* Use tokweb.load to read"
        ):
            AutoTokenizer.from_pretrained(tmp_path)
    with pytest.raises(UnsupportedClassError, match=name):
        as_transformers(load(tmp_path))


@pytest.mark.parametrize(
    ("declared", "keywords"),
    [("OwnTokenizer", {}), ("GPT2Tokenizer", {"trust_remote_code": True})],
)
def test_remote_code_is_refused_by_name(declared, keywords, tmp_path):
    folder = folder_with(tmp_path, tokenizer_class=declared, auto_map=REMOTE)
    with pytest.raises(UnsupportedClassError, match=r"tokenization_own\.OwnTokenizer.*remote code"):
        AutoTokenizer.from_pretrained(folder, **keywords)
    assert json.loads(load(folder).to_str())["model"]["type"] == "BPE"


def test_the_docs_count_the_model_types_that_are_left():
    classes = [names.ALIASES.get(name, name) for name in names.CLASS_OF_MODEL_TYPE.values()]
    left = [name for name in classes if name not in (*CLASSES, names.MISTRAL)]
    page = (Path(__file__).parents[2] / "docs" / "transformers.md").read_text()
    stated = re.search(r"Of the (\d+) model types .*? (\d+) are left: (.*?)\.\s", page)
    assert (int(stated[1]), int(stated[2])) == (len(classes), len(left))
    listed = re.findall(r"`(\S+)`", stated[3])
    assert {names.CLASS_OF_MODEL_TYPE[model_type] for model_type in listed} == set(left)
    assert len(listed) == len(left)


def test_each_subclass_agrees_with_its_row():
    assert _SUBCLASSES.keys() <= CLASSES.keys()
    for name, row in CLASSES.items():
        assert class_of_row(name).is_fast == row.is_fast, name
