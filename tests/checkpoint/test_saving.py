"""`save_pretrained` over a folder that already holds something."""

import json
import os
from itertools import count

import pytest

from tests.support.checkpoints import both, marian_files, small_tokenizer_json, write
from tokweb import AutoTokenizer, LoadError, TokwebError, load

pytestmark = pytest.mark.slow

OTHERS = {"model.safetensors": b"weights", "generation_config.json": b"{}", "README.md": b"Hello"}
OLD = {
    "tokenizer_config.json": {"tokenizer_class": "BertTokenizer"},
    "special_tokens_map.json": {"mask_token": "<old>"},
    "added_tokens.json": {"<old>": 600},
    "chat_template.jinja": "{{ 'old' }}",
    "chat_template.json": {"chat_template": "{{ 'older' }}"},
    "additional_chat_templates/tool_use.jinja": "{{ 'old tools' }}",
}


@pytest.fixture
def old(tmp_path):
    files = OLD | OTHERS | {"tokenizer.json": small_tokenizer_json("wordpiece")}
    return write(tmp_path / "old", files)


@pytest.fixture
def new(tmp_path):
    files = {"tokenizer.json": small_tokenizer_json("bytes")}
    return AutoTokenizer.from_pretrained(write(tmp_path / "new", files))


def contents(folder):
    paths = folder.rglob("*")
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in paths}


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("place", ["old", "made/for/it"])
def test_a_failure_at_any_step_changes_nothing(place, step, failure, old, new, monkeypatch):
    new.chat_template = {"default": "{{ 1 }}", "rag": "{{ 2 }}"}
    before, real = contents(old.parent), getattr(os, step)
    for allowed in count():
        calls = count()

        def failing(*arguments, calls=calls, allowed=allowed):
            if next(calls) >= allowed:
                raise failure
            real(*arguments)

        monkeypatch.setattr(os, step, failing)
        try:
            new.save_pretrained(old.parent / place)
        except type(failure):
            assert contents(old.parent) == before
        else:
            break
    assert allowed >= 4


def test_a_save_that_is_killed_never_leaves_a_mixture(old, new, monkeypatch):
    def state():
        try:
            tok = AutoTokenizer.from_pretrained(old)
        except LoadError:
            return None
        return tok.encode("The rules"), tok.chat_template

    def watched(source, target, real=os.replace):
        real(source, target)
        seen.append(state())

    seen = []
    monkeypatch.setattr(os, "replace", watched)
    new.save_pretrained(old)
    assert seen == [None] * (len(seen) - 1) + [(new.encode("The rules"), None)]


def test_two_saves_at_once_both_succeed(old, new, monkeypatch):
    def overtaken(source, target, real=os.replace):
        monkeypatch.setattr(os, "replace", real)
        new.save_pretrained(old)
        real(source, target)

    monkeypatch.setattr(os, "replace", overtaken)
    new.save_pretrained(old)
    assert load(old).get_vocab() == new.get_vocab()
    assert not list(old.rglob("*.tmp"))


def test_nothing_of_the_old_tokenizer_is_read_and_other_files_stay(old, new):
    new.save_pretrained(old)
    for tok in both(old):
        assert (tok.chat_template, tok.mask_token, len(tok)) == (None, None, len(new))
    assert (load(old).spec.chat_templates, "mask" in load(old).special) == ({}, False)
    left = {name: data for name, data in contents(old).items() if data}
    assert left.keys() == {*OTHERS, "tokenizer.json", "tokenizer_config.json"}
    assert OTHERS.items() <= left.items()


def test_a_processor_keeps_its_own_template(old, new):
    new.chat_template = "{{ 'new' }}"
    new.save_pretrained(write(old, {"preprocessor_config.json": {}}))
    assert (old / "chat_template.json").exists()
    assert [tok.chat_template for tok in both(old)] == ["{{ 'new' }}"] * 2


def test_a_class_without_tokenizer_json_takes_the_old_one_away(old, tmp_path):
    marian = AutoTokenizer.from_pretrained(write(tmp_path / "marian", marian_files()))
    marian.save_pretrained(old)
    assert load(old).encode("the rules").ids == marian.encode("the rules")


def test_a_prefix_leaves_the_folders_own_tokenizer(old, new):
    before = contents(old)
    new.save_pretrained(old, filename_prefix="second")
    assert before.items() < contents(old).items()


def test_a_linked_file_is_not_written_through(old, new, tmp_path):
    blob = (old / "tokenizer.json").rename(tmp_path / "blob")
    (old / "tokenizer.json").symlink_to(blob)
    new.save_pretrained(old)
    assert blob.read_text() == small_tokenizer_json("wordpiece")
    assert load(old).get_vocab() == new.get_vocab()


def test_what_cannot_be_done_is_refused_before_any_change(old, new):
    (old / "tokenizer.json").unlink()
    (old / "tokenizer.json").mkdir()
    before = contents(old)
    for keywords in ({}, {"push_to_hub": True}):
        with pytest.raises(TokwebError):
            new.save_pretrained(old, **keywords)
    assert contents(old) == before


@pytest.mark.parametrize("template", ["{{ 1 }}", {"default": "{{ 1 }}", "rag": "{{ 2 }}"}])
def test_templates_may_go_into_the_config(template, old, new):
    new.chat_template = template
    new.save_pretrained(old, push_to_hub=False, save_jinja_files=False)
    assert not list(old.rglob("*.jinja"))
    assert [tok.chat_template for tok in both(old)] == [template] * 2


def test_the_settings_for_control_tokens_are_kept(old, new):
    assert (new.sanitize_control_tokens, new.chat_control_tokens) == (False, None)
    new.sanitize_control_tokens, new.chat_control_tokens = True, ("<think>",)
    new.save_pretrained(old)
    ours, theirs = both(old)
    for tok in (ours, theirs):
        assert (tok.sanitize_control_tokens, tok.chat_control_tokens) == (True, ["<think>"])
    ours.sanitize_control_tokens, ours.chat_control_tokens = False, None
    ours.save_pretrained(old)
    assert not [
        k for k in json.loads((old / "tokenizer_config.json").read_text()) if "control" in k
    ]


def test_added_tokens_are_saved_with_no_key_that_tokenizers_complains_of(new, tmp_path, capfd):
    new.save_pretrained(tmp_path / "saved")
    theirs = both(tmp_path / "saved")[1].added_tokens_decoder
    config = json.loads((tmp_path / "saved" / "tokenizer_config.json").read_text())
    assert config["added_tokens_decoder"] == {str(id): theirs[id].__getstate__() for id in theirs}
    assert capfd.readouterr().out == ""
