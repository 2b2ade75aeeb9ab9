"""`lint` on whole folders: published ones, and ones broken with the references as people do."""

import ast
import json
import re
import sys
import warnings
from functools import cache
from typing import NamedTuple

import pytest
import tokenizers
import transformers

import tokweb
from tests.page.client import Client
from tests.support import chat_templates, real_files, texts
from tests.support.checkpoints import m2m100_files, small_tokenizer_json, write
from tokweb import cli, lint
from tokweb.chat.template import compile_template

FOLDER_FINDINGS = {
    "id past embedding",
    "stop token missing",
    "added token garbled",
    "added token splits words",
    "unreachable tokens",
    "word marked special",
    "role ids disagree",
    "tokens span phrases",
    "template not checked",
    "config not checked",
    "foreign config",
}
GENERATE = ("gpt2", "t5-small", "flan-t5-small", "SmolLM2-135M-Instruct")
# The npm copies have no model's files. These values are written from memory of the model cards.
MODEL_IDS = {
    "llama2": (32000, 1, [2]),
    "llama3_1": (128256, 128000, [128001, 128008, 128009]),
    "gemma3": (262144, 2, [1, 106]),
    "qwen3": (151936, 151643, [151645, 151643]),
    "deepseek_v3": (129280, 0, [1]),
    "gptoss": (201088, 199998, [200002, 199999, 200012]),
}
EOS = "<|endoftext|>"


def published(name):
    if name in MODEL_IDS:
        size, bos, stops = MODEL_IDS[name]
        files = {path.name: path.read_bytes() for path in chat_templates.folder(name).iterdir()}
        ids = {"bos_token_id": bos, "eos_token_id": stops}
        model = {"config.json": {"vocab_size": size, **ids}, "generation_config.json": ids}
        return files | {file: json.dumps(content) for file, content in model.items()}
    names = ["tokenizer.json", "tokenizer_config.json", "config.json"]
    names += ["generation_config.json"] * (name in GENERATE)
    return {file: real_files.hub_file(name, file).read_bytes() for file in names}


def of_folder(tok):
    return {finding.name: finding for finding in lint(tok) if finding.name in FOLDER_FINDINGS}


@pytest.mark.parametrize("name", real_files.NAMES)
def test_a_published_folder_raises_none(name, monkeypatch):
    # That search is the dear part of lint, and has tests of its own.
    monkeypatch.setattr(sys.modules[lint.__module__], "comparison", lambda *_: ())
    with warnings.catch_warnings(action="error"):
        tok = tokweb.load(published(name))
    assert of_folder(tok) == {}
    if name not in ("gemma3", "gptoss", "xlm-roberta-base", "siglip2-base-patch16-224"):
        assert of_folder(tokweb.checkpoint.as_transformers(tok)) == {}


@cache
def trained():
    """A small byte-level tokenizer.json, with the tokens of ChatML."""
    tok = tokenizers.ByteLevelBPETokenizer()
    corpus = [texts.english()[:30_000], *["the government made a payment in a moment"] * 30]
    special = [EOS, "<|im_start|>", "<|im_end|>"]
    tok.train_from_iterator(corpus, vocab_size=900, special_tokens=special, show_progress=False)
    return tok.to_str()


def sound(**settings):
    backend = tokenizers.Tokenizer.from_str(trained())
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, eos_token=EOS, **settings)


class Saved(NamedTuple):
    findings: dict
    theirs: object
    """The folder, as transformers loads it again."""


@pytest.fixture
def ship(tmp_path):
    """Save a tokenizer of transformers' beside a model's configs, and lint it in both ways."""

    def saved(tok, config=None, generation=None):
        tok.save_pretrained(tmp_path)
        write(tmp_path, {"config.json": config or {"vocab_size": 1024}})
        if generation is not None:
            write(tmp_path, {"generation_config.json": generation})
        findings = of_folder(tokweb.load(tmp_path))
        assert of_folder(tokweb.AutoTokenizer.from_pretrained(tmp_path)) == findings
        assert all(finding.advice for finding in findings.values())
        return Saved(findings, transformers.PreTrainedTokenizerFast.from_pretrained(tmp_path))

    return saved


def shown_text(finding):
    return ast.literal_eval(re.search(r"""[Tt]he text ('.*?'|".*?") """, finding.message)[1])


def only(findings, name, severity):
    assert {each.name: each.severity for each in findings.values()} == {name: severity}
    return findings[name]


@pytest.mark.parametrize(
    "config",
    [
        {"vocab_size": 900},
        {"text_config": {"vocab_size": 900}, "vision_config": {"vocab_size": 32000}},
        {"vocab_size": 5000, "thinker_config": {"text_config": {"vocab_size": 900}}},
        {"encoder": {"vocab_size": 32}, "decoder": {"vocab_size": 900}},
    ],
)
def test_a_token_added_without_resizing_is_past_the_embedding(ship, config):
    tok = sound()
    assert ship(tok, config).findings == {}
    tok.add_special_tokens({"pad_token": "[PAD]"})
    findings, theirs = ship(tok, config)
    finding = only(findings, "id past embedding", "error")
    assert 900 in theirs.encode(shown_text(finding))
    assert f"resize_token_embeddings({len(theirs)})" in finding.advice


@pytest.mark.parametrize(
    "edit",
    [
        {"pad_token": "[PAD]"},
        {"extra_special_tokens": ["<tool>"]},
        {"added_tokens_decoder": {"900": {"content": "<tool>"}}},
    ],
)
def test_a_token_that_only_the_config_lists_is_past_the_embedding(ship, tmp_path, edit):
    ship(sound(), {"vocab_size": 900})
    config = json.loads((tmp_path / "tokenizer_config.json").read_text())
    write(tmp_path, {"tokenizer_config.json": config | edit})
    finding = only(of_folder(tokweb.load(tmp_path)), "id past embedding", "error")
    assert 900 in transformers.AutoTokenizer.from_pretrained(tmp_path).encode(shown_text(finding))


def test_a_config_s_own_pad_id_past_the_embedding(ship):
    findings = ship(sound(), {"vocab_size": 900, "pad_token_id": 900}).findings
    only(findings, "id past embedding", "error")


def test_a_placeholder_that_only_config_json_names_is_no_fault(ship):
    tok = sound(extra_special_tokens=["<|image|>"])
    assert ship(tok, {"image_token_index": 900, "text_config": {"vocab_size": 900}}).findings == {}


@pytest.mark.filterwarnings("ignore:.*stop tokens are not checked")
@pytest.mark.parametrize(
    "files", [[{"vocab_size": "800"}], [None, {"eos_token_id": EOS}], [{"eos_token_id": [0, "2"]}]]
)
def test_text_in_place_of_a_number_is_no_all_clear(ship, files):
    only(ship(sound(), *files).findings, "config not checked", "warning")


@pytest.mark.parametrize("generation", [{}, {"do_sample": True}, {"eos_token_id": None}])
def test_a_generation_config_without_an_eos_hides_that_of_config_json(ship, tmp_path, generation):
    tok = sound(chat_template=chat_templates.CHATML)
    findings = ship(tok, {"eos_token_id": [0, 2]}, generation).findings
    assert transformers.GenerationConfig.from_pretrained(tmp_path).eos_token_id is None
    assert "[2]" in only(findings, "stop token missing", "error").advice


@pytest.mark.parametrize(
    ("after_call", "before_result", "stop", "is_missing"),
    [
        ("<|im_end|>", "", [0], True),
        ("", "", [0], True),
        ("<|im_end|>", "", [0, 2], False),
        (EOS, "", [0], False),
        # As GLM does, the model stops by opening the tool's turn.
        ("", "<|im_start|>", [0, 1], False),
    ],
)
def test_the_token_that_ends_a_tool_call(ship, after_call, before_result, stop, is_missing):
    template = (
        "{% for m in messages %}{% if m.tool_calls %}{{ m.tool_calls[0].function | tojson }}"
        + after_call
        + "{% elif m.role == 'tool' %}"
        + before_result
        + "{{ m.content }}{% else %}{{ m.content }}{{ eos_token }}{% endif %}{% endfor %}"
    )
    findings = ship(sound(chat_template=template), None, {"eos_token_id": stop}).findings
    assert list(findings) == ["stop token missing"] * is_missing


def test_gpt_oss_s_template_needs_its_call_token_among_the_stop_ids(ship):
    tok = sound(chat_template=chat_templates.published()["gptoss"])
    names = ("return", "call", "start", "end", "channel", "message")
    tok.add_tokens([f"<|{name}|>" for name in names], special_tokens=True)
    assert ship(tok, None, {"eos_token_id": [0, 900, 901]}).findings == {}
    findings = ship(tok, None, {"eos_token_id": [0, 900]}).findings
    assert "[0, 900, 901]" in only(findings, "stop token missing", "error").advice


def test_tokens_added_after_loading_count(ship, tmp_path):
    ship(sound(), {"vocab_size": 900})
    for tok in (tokweb.load(tmp_path), tokweb.AutoTokenizer.from_pretrained(tmp_path)):
        tok.add_tokens(["Gebühr", "ment"])
        expected = {"id past embedding", "added token garbled", "added token splits words"}
        assert set(of_folder(tok)) == expected


def test_a_pictures_placeholder_past_the_embedding_is_only_a_note(ship, tmp_path):
    tok = sound(extra_special_tokens={"image_token": "<image>"})
    assert ship(tok, {"vocab_size": 900}).findings == {}
    found = lint(tokweb.load(tmp_path))
    assert (bool(found), [note.name for note in found.notes]) == (
        False,
        ["placeholder past embedding"],
    )
    assert cli.main(["lint", str(tmp_path)]) == 0


def test_a_template_whose_end_token_is_no_stop_token(ship):
    tok = sound(chat_template=chat_templates.CHATML)
    end = tok.convert_tokens_to_ids("<|im_end|>")
    # With no generation_config.json, transformers generates by config.json.
    for files in ([{"eos_token_id": 0}], [{"eos_token_id": [0, end]}, {"eos_token_id": 0}]):
        finding = only(ship(tok, *files).findings, "stop token missing", "error")
        assert f"'<|im_end|>' ({end})" in finding.message
        assert f"[0, {end}]" in finding.advice
    assert ship(tok, {"eos_token_id": 0}, {"eos_token_id": [0, end]}).findings == {}


@pytest.mark.parametrize(
    ("turn", "stop", "is_missing"),
    [
        ("{{ m.content }}<|eot|>", 0, True),
        ("{{ m.role }}: {{ m.content }}\n", 0, True),
        ("{{ m.content }}{{ eos_token }}", 0, False),
        ("{{ m.content }}{{ eos_token }}<|im_end|>", 0, False),
        # As GLM does, the model stops by opening the next turn.
        ("<|im_start|>{{ m.role }}\n{{ m.content }}", [0, 1], False),
    ],
)
def test_other_ways_to_end_an_answer(ship, turn, stop, is_missing):
    tok = sound(chat_template="{% for m in messages %}" + turn + "{% endfor %}")
    findings = ship(tok, None, {"eos_token_id": stop}).findings
    assert list(findings) == ["stop token missing"] * is_missing


def test_a_template_and_an_eos_that_are_set_after_loading_count(ship, tmp_path):
    ship(sound(), None, {"eos_token_id": 0})
    tok = tokweb.AutoTokenizer.from_pretrained(tmp_path)
    tok.chat_template = "{% for m in messages %}{{ m.content }}{{ eos_token }}{% endfor %}"
    assert of_folder(tok) == {}
    tok.eos_token = "<|im_end|>"
    assert set(of_folder(tok)) == {"stop token missing", "role ids disagree"}


@pytest.mark.parametrize("template", ["{{ 1 }}", "{{ messages[0].content }}"])
def test_a_template_that_shows_no_answer_does_not_end_the_other_checks(ship, tmp_path, template):
    findings = ship(sound(chat_template=template), {"vocab_size": 800, "eos_token_id": 0}).findings
    only(findings, "id past embedding", "error")
    assert [note.name for note in lint(tokweb.load(tmp_path)).notes] == ["template not checked"]


def test_what_could_not_be_checked_is_said(ship, tmp_path, monkeypatch, capsys):
    broken = ship(sound(chat_template="{% for %}"))
    only(broken.findings, "template not checked", "warning")
    assert ship(sound(chat_template=chat_templates.CHATML)).findings == {}
    assert [note.name for note in lint(tokweb.load(tmp_path)).notes] == ["template not checked"]

    write(tmp_path, {"generation_config.json": {"eos_token_id": 0}})
    compile_template.cache_clear()
    monkeypatch.setitem(sys.modules, "jinja2", None)
    assert cli.main(["lint", str(tmp_path), "--json"]) == 0
    (note,) = json.loads(capsys.readouterr().out)["notes"]
    assert (note["name"], note["advice"]) == ("template not checked", "Install tokweb[chat].")

    page = Client()
    page.load(*tmp_path.iterdir())
    assert page.reply("file.findings")["error"]["details"] == {"library": "jinja2"}
    assert [each["severity"] for each in page.ask("file.findings", installs_jinja=False)] == [
        "note"
    ]

    write(tmp_path, {"config.json": '{"vocab_size": '})
    only(of_folder(tokweb.load(tmp_path)), "config not checked", "warning")


def test_an_added_token_that_a_byte_level_decoder_garbles(ship):
    tok = sound()
    tok.add_tokens(["Gebühr", "日本", "<think>"])
    findings, theirs = ship(tok)
    finding = only(findings, "added token garbled", "error")
    assert shown_text(finding) == "Gebühr"
    assert repr(theirs.decode(theirs.encode("Gebühr"))) in finding.message
    assert "日本" not in finding.message
    mended = sound()
    mended.add_tokens([ast.literal_eval(re.search("'.*'", finding.advice)[0])])
    assert mended.decode(mended.encode("die Gebühr")) == "die Gebühr"
    assert ship(mended).findings == {}


def test_an_added_token_that_cuts_words(ship):
    tok = sound()
    tok.add_tokens(["ment", "covid"])
    findings, theirs = ship(tok)
    finding = only(findings, "added token splits words", "warning")
    text = shown_text(finding)
    assert "ment" in theirs.tokenize(text)
    assert len(sound().tokenize(" " + text.strip())) == 1
    assert "covid" not in finding.message
    mended = sound()
    mended.add_tokens([tokenizers.AddedToken("ment", single_word=True)])
    assert ship(mended).findings == {}


@pytest.mark.parametrize("name", ["bert-base-uncased", "t5-small", "gpt2"])
def test_an_added_token_cuts_words_in_each_kind_of_vocabulary(name):
    theirs = tokenizers.Tokenizer.from_file(str(real_files.tokenizer_json(name)))
    theirs.add_tokens(["ment", "COVID"])
    finding = only(
        of_folder(tokweb.Tokenizer.from_str(theirs.to_str())), "added token splits words", "warning"
    )
    assert theirs.token_to_id("ment") in theirs.encode(shown_text(finding)).ids


def test_words_that_are_marked_special(ship):
    tok = sound(pad_token="PAD")
    tok.add_tokens(["Zyloprim", "<ctrl>"], special_tokens=True)
    findings, theirs = ship(tok)
    finding = only(findings, "word marked special", "warning")
    decoded = theirs.decode(theirs.encode(shown_text(finding)), skip_special_tokens=True)
    assert "Zyloprim" not in decoded
    assert repr(decoded) in finding.message
    assert "1 word " in finding.message


def edited(change):
    document = json.loads(trained())
    change(document["model"])
    backend = tokenizers.Tokenizer.from_str(json.dumps(document))
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, eos_token=EOS)


def extend(model):
    model["vocab"] |= {f"Ġzq{letter}": 900 + at for at, letter in enumerate("abcdefghijkl")}


@pytest.mark.parametrize(
    "change",
    [
        extend,
        lambda model: model.update(merges=model["merges"][:-100]),
        lambda model: model["merges"].remove(["Ġ", "t"]),
    ],
    ids=["extended", "last merges pruned", "one early merge pruned"],
)
def test_tokens_that_no_merge_makes(ship, change):
    findings, theirs = ship(edited(change))
    finding = only(findings, "unreachable tokens", "warning")
    (token,) = theirs.backend_tokenizer.pre_tokenizer.pre_tokenize_str(shown_text(finding))
    assert token[0] in theirs.get_vocab()
    assert len(theirs.encode(shown_text(finding))) > 1


def test_whole_words_need_no_merge_where_merges_are_ignored(ship):
    tok = edited(lambda model: (extend(model), model.update(ignore_merges=True)))
    assert tok.encode(" zqa") == [900]
    assert ship(tok).findings == {}


@pytest.mark.parametrize(
    ("config", "generation", "role"),
    [
        ({"eos_token_id": 2}, None, "eos"),
        ({"eos_token_id": 2}, {"eos_token_id": [0, 1]}, "eos"),
        ({"eos_token_id": 2}, {"eos_token_id": [0, 2]}, None),
        ({"bos_token_id": 1}, {"bos_token_id": 0}, "bos"),
        ({"pad_token_id": 0}, None, "pad"),
        ({"text_config": {"pad_token_id": 0}}, {"do_sample": True}, "pad"),
        ({"pad_token_id": -1, "bos_token_id": 0}, {"pad_token_id": 1}, None),
        # CLIP's published config keeps such defaults, and nothing reads them.
        ({"text_config": {"eos_token_id": 2}}, None, None),
    ],
)
def test_role_ids_on_which_the_files_disagree(ship, config, generation, role):
    findings = ship(sound(pad_token="<|im_start|>"), config, generation).findings
    assert list(findings) == ["role ids disagree"] * bool(role)
    assert all(f"{role}_token_id" in finding.advice for finding in findings.values())


@pytest.mark.filterwarnings("ignore:.*is read as sentencepiece reads it")
def test_pieces_that_the_class_numbers_anew_are_not_held_against_the_config(tmp_path):
    write(tmp_path, m2m100_files() | {"config.json": {"model_type": "m2m_100"}})
    theirs = transformers.AutoTokenizer.from_pretrained(tmp_path)
    ids = {f"{role}_token_id": getattr(theirs, f"{role}_token_id") for role in ("bos", "eos")}
    write(tmp_path, {"config.json": {"model_type": "m2m_100", **ids}})
    assert [finding.name for finding in lint(tokweb.load(tmp_path))] == ["transformers not checked"]
    assert of_folder(tokweb.AutoTokenizer.from_pretrained(tmp_path)) == {}


def test_phrases_that_retraining_learns_from_llama_2(ship):
    llama = transformers.AutoTokenizer.from_pretrained(chat_templates.folder("llama2"))
    corpus = texts.english()[:30_000].splitlines()
    findings, theirs = ship(llama.train_new_from_iterator(corpus, 1000, show_progress=False))
    finding = only(findings, "tokens span phrases", "warning")
    assert any("▁" in token.strip("▁") for token in theirs.tokenize(shown_text(finding)))
    llama.backend_tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace(split=True)
    assert ship(llama.train_new_from_iterator(corpus, 1000, show_progress=False)).findings == {}


@pytest.mark.parametrize("kind", ["wordpiece", "unigram", "marked", "suffixed"])
def test_a_freshly_trained_tokenizer_raises_none(kind):
    assert of_folder(tokweb.Tokenizer.from_str(small_tokenizer_json(kind))) == {}


@pytest.mark.parametrize("is_resaved", [False, True])
def test_berts_config_beside_another_vocabulary_is_said_and_not_followed(tmp_path, is_resaved):
    write(tmp_path, published("bert-base-uncased"))
    if is_resaved:
        transformers.AutoTokenizer.from_pretrained(tmp_path).save_pretrained(tmp_path)
    (tmp_path / "config.json").unlink()
    write(tmp_path, {"tokenizer.json": trained()})
    with pytest.warns(UserWarning, match="another tokenizer's"):
        assert "foreign config" in of_folder(tokweb.load(tmp_path))
    info = Client().load(*tmp_path.iterdir())
    assert info["foreign_config"] and not info["lacks_lowercasing"]
