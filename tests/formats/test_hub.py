"""`from_pretrained` against a stand-in for the Hub on loopback."""

import errno
import json
import shutil
import socket
import subprocess
import sys
import time
import warnings

import huggingface_hub
import pytest

from tests.support.stand_in_hub import CUT, DROP, LISTING, REPOS, SECOND, V2, serving
from tokweb import AutoTokenizer, LoadError, Tokenizer, cli
from tokweb.formats.sources.hub import NoFormError, download


@pytest.fixture
def hub(monkeypatch, tmp_path):
    def loopback_only(host, *args, resolve=socket.getaddrinfo, **options):
        assert host == "127.0.0.1", f"a request left for {host}"
        return resolve(host, *args, **options)

    # A connection kept open by an earlier download would get past that check.
    huggingface_hub.close_session()
    with serving() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_HUB_DISABLE_IMPLICIT_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HF_TOKEN_PATH", str(tmp_path / "login"))
        monkeypatch.setattr(huggingface_hub.constants, "HF_TOKEN_PATH", str(tmp_path / "login"))
        monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
        server.waits = []
        monkeypatch.setattr(time, "sleep", server.waits.append)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
        yield server


@pytest.fixture
def without_library(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)


@pytest.fixture(params=["huggingface_hub", "urllib"])
def either_client(request, hub):
    if request.param == "urllib":
        request.getfixturevalue("without_library")


@pytest.mark.parametrize("name", ["org/model", "org/nested"])
def test_a_tokenizer_comes_with_its_roles(name, either_client):
    tok = Tokenizer.from_pretrained(name, revision="refs/pr/1")
    assert (tok.encode("ab").ids, tok.special["pad"].id) == ([6], 3)


def test_an_older_form_serves_when_there_is_no_tokenizer_json(either_client):
    assert Tokenizer.from_pretrained("org/old").encode("AB").ids == [1]


def test_a_token_opens_a_gated_model(either_client):
    assert Tokenizer.from_pretrained("org/gated", token="secret").encode("ab").ids == [6]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["org/gated"], "org/gated is gated: accept its terms"),
        (["org/typo"], "org/typo was not found"),
        (["org/model", "v9"], "has no revision 'v9'"),
        (["org/weights"], "no tokenizer was found in org/weights"),
        (["../org/model"], "is not a Hub name"),
        (["https://huggingface.co/datasets/org/model"], "is not a Hub name"),
        (["https://example.org/org/model"], "is not a Hub name"),
        (["hf.co/org/model/tree/v2", "v3"], "names the revision 'v2', and the argument 'v3'"),
        (["hf.co/org/model/tree/main/nothing"], "no tokenizer was found in org/model/nothing"),
        (["hf.co/org/model/blob/main/m.gguf"], "holds a whole model"),
        (["org/model", "main", "expired"], "did not accept your token"),
        (["org/model", "main", True], "asks for your Hub login, and there is none"),
    ],
)
def test_a_refusal_says_why(arguments, message, either_client):
    with pytest.raises(LoadError, match=message):
        Tokenizer.from_pretrained(*arguments)


@pytest.mark.parametrize(
    ("address", "ids"),
    [
        ("https://huggingface.co/org/model/", [6]),
        ("https://huggingface.co/org/model/tree/refs%2Fpr%2F1", [6]),
        ("https://huggingface.co/org/model/tree/refs/pr/1", [6]),
        ("https://huggingface.co/org/model/tree/v2?show=all", [2, 3]),
        ("org/model@v2", [2, 3]),
        ("hf.co/org/model/tree/v2/sub", [7, 8]),
        ("hf.co/org/model/blob/v2/sub/config.json", [7, 8]),
        ("hf.co/org/model/blob/v2/sub/vocab.txt", [1]),
    ],
)
def test_an_address_loads_the_place_that_it_names(address, ids, hub, without_library):
    assert Tokenizer.from_pretrained(address).encode("ab").ids == ids


def test_the_models_config_gives_vocabulary_files_their_template(either_client):
    assert Tokenizer.from_pretrained("org/roberta").encode("a").ids == [0, 2, 1]


def test_named_chat_templates_come_too(either_client):
    templates = Tokenizer.from_pretrained("org/chat").spec.chat_templates
    assert templates == {"default": "{{ 1 }}", "rag": "{{ 2 }}"}


@pytest.mark.parametrize("name", ["spm.model", "tiktoken.model", "tekken.json", "any.tiktoken"])
def test_rarer_forms_are_found(name, hub, without_library):
    assert download(f"org/{name}") == {name: b"content"}


def test_token_true_sends_the_login_and_false_sends_none(either_client, hub, tmp_path, monkeypatch):
    (tmp_path / "login").write_text("secret\n")
    assert Tokenizer.from_pretrained("org/gated", token=True).encode("ab").ids == [6]
    monkeypatch.setenv("HF_TOKEN", "expired")
    assert Tokenizer.from_pretrained("org/model", token=False).encode("ab").ids == [6]
    assert set(hub.tokens) == {"Bearer secret", None}


def test_an_implicit_token_can_be_switched_off(either_client, hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    assert download("org/gated") == REPOS["org/gated"]
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "yes")
    hub.seen.clear()
    download("org/model")
    assert set(hub.tokens) == {None}
    download("org/old", token=True)
    assert "Bearer secret" in hub.tokens


@pytest.mark.parametrize("variable", ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"])
def test_offline_no_request_is_sent(either_client, hub, monkeypatch, variable):
    monkeypatch.setenv(variable, "on")
    with pytest.raises(LoadError, match="unset HF_HUB_OFFLINE"):
        download("org/model", token="secret")
    assert hub.seen == []


@pytest.mark.parametrize("lists", [True, False])
def test_all_files_are_of_one_commit_though_the_branch_moves(either_client, hub, lists):
    hub.moves, hub.lists = True, lists
    assert download("org/model") == REPOS["org/model"]
    assert hub.main == SECOND
    assert download("org/model") == {name: V2[name] for name in REPOS["org/model"]}


@pytest.mark.parametrize(
    ("fault", "wait"),
    [
        ((429, {"Retry-After": 3}), 3),
        ((429, {"RateLimit": '"resolvers";r=0;t=7', "Retry-After": 3}), 8),
        ((500, {"RateLimit": '"resolvers";r=2999;t=250'}), 1),
        ((408, {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}), 1),
    ],
)
def test_a_busy_hub_is_asked_again_after_the_pause_that_it_names(either_client, hub, fault, wait):
    hub.faults = {"tokenizer.json": [fault] * 2, "tokenizer_config.json": [fault]}
    assert Tokenizer.from_pretrained("org/model").special["pad"].id == 3
    assert not any(hub.faults.values())
    assert wait <= min(hub.waits) <= wait + 1


def test_a_long_rate_limit_is_said_and_not_waited_for(hub, without_library):
    hub.faults = {"tokenizer.json": [(429, {"RateLimit": '"resolvers";r=0;t=250'})]}
    with pytest.raises(LoadError, match="try again in 251 seconds"):
        download("org/model")
    assert hub.waits == []


@pytest.mark.parametrize("fault", [(503,), DROP])
@pytest.mark.parametrize("name", ["config.json", "additional_chat_templates/rag.jinja", LISTING])
def test_a_config_that_fails_to_download_is_an_error(either_client, hub, name, fault):
    hub.faults = {name: [fault] * 999}
    # By the second time, the cache has tokenizer.json, and must not pass for all there is.
    for _ in range(2):
        with pytest.raises(LoadError, match=r"answered 503|cannot be reached"):
            download("org/chat")


def test_a_listed_file_that_is_not_delivered_is_an_error(hub, without_library):
    hub.faults = {"tokenizer_config.json": [(404,)]}
    with pytest.raises(LoadError, match=r"lists org/model/tokenizer_config\.json"):
        download("org/model")


@pytest.mark.parametrize("keeps_listing", [True, False])
def test_a_cache_of_vocabulary_files_serves_offline(hub, monkeypatch, tmp_path, keeps_listing):
    huggingface_hub.snapshot_download("org/roberta", endpoint=hub.url, max_workers=1)
    if not keeps_listing:  # As older releases leave it.
        shutil.rmtree(tmp_path / "models--org--roberta" / "trees")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    hub.seen.clear()
    with warnings.catch_warnings(action="error" if keeps_listing else "ignore"):
        assert Tokenizer.from_pretrained("org/roberta").encode("a").ids == [0, 2, 1]
        assert AutoTokenizer.from_pretrained("org/roberta").encode("a") == [0, 2, 1]
    assert hub.seen == []


def test_a_cache_that_is_known_to_lack_a_vocabularys_config_does_not_serve(hub, monkeypatch):
    options = {"endpoint": hub.url, "max_workers": 1, "ignore_patterns": "config.json"}
    huggingface_hub.snapshot_download("org/roberta", **options)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(LoadError, match="lacks files of org/roberta"):
        download("org/roberta")


@pytest.mark.parametrize("is_declared", [True, False])
def test_named_templates_come_from_the_cache_with_no_connection(hub, monkeypatch, is_declared):
    download("org/chat")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", is_declared)
    hub.server.shutdown()
    hub.server.server_close()
    assert download("org/chat") == REPOS["org/chat"]


@pytest.mark.parametrize("code", [errno.EROFS, errno.ENOSPC])
def test_a_cache_that_cannot_be_written_is_named(hub, monkeypatch, tmp_path, code):
    def refuse(*_, **__):
        raise OSError(code, "the system's reason")

    monkeypatch.setattr("os.makedirs", refuse)
    with pytest.raises(LoadError, match=rf"{tmp_path} \(the system's reason\): set HF_HUB_CACHE"):
        Tokenizer.from_pretrained("org/model")


def test_a_cache_that_holds_only_tokenizer_json_serves_offline(hub, monkeypatch):
    # This is the one download that tokenizers' from_pretrained makes.
    huggingface_hub.hf_hub_download("org/model", "tokenizer.json", endpoint=hub.url)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.warns(UserWarning, match=r"without tokenizer_config\.json"):
        assert Tokenizer.from_pretrained("org/model").encode("ab").ids == [6]


@pytest.mark.slow
def test_a_process_that_has_not_used_huggingface_hub_can_download(hub, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    code = "import tokweb; print(tokweb.Tokenizer.from_pretrained('org/model').encode('ab').ids)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[6]\n"


def test_the_cache_serves_offline(hub, monkeypatch):
    Tokenizer.from_pretrained("org/model")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with warnings.catch_warnings(action="error"):
        assert Tokenizer.from_pretrained("org/model").special["pad"].id == 3
    with pytest.raises(LoadError, match="cannot be reached"):
        Tokenizer.from_pretrained("org/old")


def test_auto_tokenizer_keeps_to_the_cache_that_it_is_given(hub, tmp_path):
    own = {"cache_dir": tmp_path / "own"}
    AutoTokenizer.from_pretrained("org/model", **own)
    hub.seen.clear()
    assert AutoTokenizer.from_pretrained("org/model", local_files_only=True, **own).pad_token == "b"
    with pytest.raises(LoadError, match="leave out local_files_only"):
        AutoTokenizer.from_pretrained("org/model", local_files_only=True)
    assert not hub.tokens


@pytest.mark.parametrize("keyword", ["token", "use_auth_token"])
def test_a_token_is_sent_under_either_name_and_never_saved(keyword, without_library, hub, tmp_path):
    tok = AutoTokenizer.from_pretrained("org/gated", **{keyword: "secret"})
    built = type(tok)(tokenizer_object=tok.backend_tokenizer, **{keyword: "secret"})
    for each in (tok, built):
        for path in each.save_pretrained(tmp_path / "saved"):
            assert b"secret" not in (tmp_path / path).read_bytes()


def test_a_class_gets_its_own_files_though_there_is_a_tokenizer_json(hub, without_library):
    assert AutoTokenizer.from_pretrained("org/speech").encode("a a") == [3, 2, 3]


def test_files_that_need_their_class_point_to_auto_tokenizer(hub, without_library):
    with pytest.raises(LoadError, match=r"AutoTokenizer\.from_pretrained"):
        Tokenizer.from_pretrained("org/letters")
    assert AutoTokenizer.from_pretrained("org/letters").encode("a a") == [3, 2, 3]


def test_a_class_with_its_vocabulary_built_in_needs_only_its_config(either_client):
    assert AutoTokenizer.from_pretrained("org/bytes").encode("a") == [ord("a") + 3, 1]
    with pytest.raises(NoFormError):
        AutoTokenizer.from_pretrained("org/weights")


def test_the_token_does_not_follow_a_redirect_to_another_host(either_client, hub):
    assert download("org/model", token="secret") == REPOS["org/model"]
    sent = {(f"http://{request.host}", request.token) for request in hub.seen}
    assert sent == {(hub.url, "Bearer secret"), (hub.storage, None)}


def test_a_broken_connection_is_not_a_damaged_file(hub, without_library):
    hub.faults = {"tokenizer.json": [CUT]}
    with pytest.raises(LoadError, match=r"cannot be reached .*cut off"):
        Tokenizer.from_pretrained("org/model")


@pytest.fixture
def run(hub, without_library, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda *argv: (cli.main(argv), *capsys.readouterr())


def test_the_commands_take_a_hub_name(run):
    assert run("encode", "org/model", "ab") == (0, "6\n", "")
    assert run("encode", "hf.co/org/model/tree/v2/sub", "ab") == (0, "7 8\n", "")
    assert run("encode", "org/speech", "a a", "--as", "transformers") == (0, "3 2 3\n", "")
    assert run("encode", "org/letters", "a a") == (0, "3 2 3\n", "")
    status, out, _ = run("diff", "org/model", "org/model@v2", "--json")
    assert (status, json.loads(out)["same"]) == (1, False)


def test_a_bare_name_is_said_to_be_the_hubs(run):
    status, out, err = run("encode", "bare", "ab")
    assert (status, out) == (0, "6\n")
    assert "no file or folder bare here" in err


def test_a_path_that_exists_wins(run, hub, tmp_path):
    (tmp_path / "org/model").mkdir(parents=True)
    (tmp_path / "org/model/tokenizer.json").write_bytes(V2["sub/tokenizer.json"])
    assert run("encode", "org/model", "ab") == (0, "7 8\n", "")
    assert hub.seen == []


@pytest.mark.parametrize(
    "path", ["./bare", "bare/", "tokenizr.json", "a/model.gguf", "a/b/c", "~/bare", "out/step-50"]
)
def test_a_mistyped_path_is_not_sent_to_the_hub(run, hub, tmp_path, path):
    (tmp_path / "out").mkdir()
    status, _, err = run("info", path)
    assert (status, hub.seen) == (1, [])
    assert f"{path}: no such file or folder" in err


def test_a_name_that_is_neither_here_nor_there_says_both(run):
    status, _, err = run("info", "my-modle")
    assert status == 1
    assert "my-modle: no such file or folder" in err
    assert "was not found on the Hub" in err
