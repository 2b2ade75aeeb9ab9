import json

import gguf
import pytest
import transformers

import tokweb
from tests.support.binary_files import make_gguf
from tests.support.small_files import pretty, small, zipped
from tokweb.errors import SaveError
from tokweb.pipeline.byte_alphabet import ALPHABET

BYTE_LEVEL = {"model": "gpt2", "pre": "gpt-2", "tokens": [*ALPHABET, "ab"], "merges": ["a b"]}
NAMED = [{"name": "default", "template": "{{ 1 }}"}, {"name": "tool_use", "template": "{{ 2 }}"}]
TOO_LONG = "é" * 2**19 + "{"


def config(template):
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", "chat_template": template}
    return {"tokenizer_config.json": json.dumps(settings)}


def templates(files):
    return tokweb.load({"tokenizer.json": pretty(small()), **files}).spec.chat_templates


@pytest.mark.slow
@pytest.mark.parametrize(
    "files",
    [
        config(None),
        config("{{ é }}\r\n"),
        config(NAMED),
        config(NAMED) | {"chat_template.jinja": "<!-- {{ é }} -->\r\n\r\n"},
        config(NAMED) | {"additional_chat_templates/rag.v2.jinja": "{{ 3 }}"},
        config("{{ 1 }}") | {"chat_template.json": '{"chat_template": "{{ 4 }}"}'},
        config(None)
        | {"chat_template.jinja": "{{ 1 }}", "additional_chat_templates/rag.jinja": "{{ 3 }}"},
    ],
)
def test_a_folder_has_the_templates_that_transformers_finds(files, tmp_path):
    files = files | {"tokenizer.json": json.dumps(small())}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode())
    found = transformers.AutoTokenizer.from_pretrained(tmp_path).chat_template or {}
    expected = {"default": found} if isinstance(found, str) else found
    in_a_zip = zipped({f"model/{name}": content for name, content in files.items()})
    for source in (tmp_path, files, in_a_zip):
        assert tokweb.load(source).spec.chat_templates == expected


def test_a_processors_template_serves_when_there_is_no_other():
    assert templates({"chat_template.json": '{"chat_template": "{{ 4 }}"}'}) == {
        "default": "{{ 4 }}"
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_template_may_be_saved_by_notepad(encoding):
    assert templates({"chat_template.jinja.txt": "{{ é }}".encode(encoding)}) == {
        "default": "{{ é }}"
    }


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"chat_template.jinja": TOO_LONG}, "jinja is larger than the limit of 1 MB"),
        (config(TOO_LONG), "json: chat_template is larger than the limit of 1 MB"),
        (config(5), "chat_template: expected a string, or a list"),
        (config([{"name": "a"}]), r'chat_template\[0\]: "template" is missing'),
        ({"chat_template.jinja": "version https://git-lfs.github.com/spec/v1\n"}, "Git LFS"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_template_is_refused_with_its_cause(files, cause):
    with pytest.raises(tokweb.LoadError, match=cause):
        templates(files)


def test_templates_are_read_from_gguf_and_written_as_its_own_package_does(tmp_path):
    def template_keys(path):
        fields = gguf.GGUFReader(path).fields
        return {key: value.contents() for key, value in fields.items() if "chat_template" in key}

    writer = gguf.GGUFWriter(None, "llama")
    writer.add_chat_template(NAMED)
    extra = {key: entry.value for key, entry in writer.kv_data[0].items() if "chat" in key}
    theirs = make_gguf(tmp_path / "theirs.gguf", extra=extra, **BYTE_LEVEL)
    loaded = tokweb.load(theirs)
    assert loaded.spec.chat_templates == {"default": "{{ 1 }}", "tool_use": "{{ 2 }}"}
    tokweb.write_gguf(loaded, tmp_path / "ours.gguf")
    assert template_keys(tmp_path / "ours.gguf") == template_keys(theirs)


def test_the_limit_holds_for_gguf_both_ways(tmp_path):
    path = make_gguf(tmp_path / "t.gguf", extra={"tokenizer.chat_template": TOO_LONG}, **BYTE_LEVEL)
    with pytest.raises(tokweb.LoadError, match="limit of 1 MB"):
        tokweb.load(path)
    loaded = tokweb.load(make_gguf(path, **BYTE_LEVEL))
    with pytest.raises(SaveError, match="limit of 1 MB"):
        tokweb.write_gguf(loaded.with_spec(chat_templates={"default": TOO_LONG}), path)
