import socket

import pytest

from tokweb.cli import main
from tokweb.formats import read_spec
from tokweb.sitebuild.presets import default_presets


def test_a_busy_port_is_reported_before_anything_is_built(capsys):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert main(["serve", "--port", str(port), "--no-browser"]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert f"cannot use port {port}" in message


@pytest.mark.parametrize("port", ["65536", "http", "-1"])
def test_an_impossible_port_is_refused(port, capsys):
    assert main(["serve", f"--port={port}"]) == 1
    assert "from 0 to 65535" in capsys.readouterr().err


@pytest.mark.slow
def test_serve_has_five_presets_where_the_hub_answers(monkeypatch):
    # A busy test machine must not pass for a silent Hub.
    monkeypatch.setattr("tokweb.sitebuild.presets._PATIENCE_SECONDS", 60)
    presets = default_presets(pytest.fail)
    names = ["gpt2", "bert-base-uncased", "ModernBERT-base", "t5-small", "SmolLM2-135M-Instruct"]
    assert [preset.name for preset in presets] == names
    assert all({"tokenizer.json", "tokenizer_config.json"} <= p.files.keys() for p in presets)
    assert "<|im_start|>" in read_spec(presets[-1].files).chat_templates["default"]
