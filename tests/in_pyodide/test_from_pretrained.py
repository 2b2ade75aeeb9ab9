"""`from_pretrained` in Chromium, on someone else's Pyodide page, against a stand-in Hub."""

import shutil

import pytest
import sentencepiece
import tokenizers

from tests.support import real_files
from tests.support.browser import serve
from tests.support.stand_in_hub import serving
from tokweb.sitebuild import downloads

TEXT = "Ünïcode survives the download 😀"
START = """
export async function start(own, micropip, site, hub) {
  const { loadPyodide } = await import(`${own}pyodide/pyodide.mjs`);
  const pyodide = await loadPyodide({
    stdLibURL: `${own}pyodide/python_stdlib.compiled.zip`,
    env: { HF_ENDPOINT: hub },
  });
  await pyodide.loadPackage(own + micropip);
  await pyodide.pyimport("micropip").install(`${site}wheels/latest/tokweb-0-py3-none-any.whl`);
  return pyodide.runPython(`
import json, tokweb
def ids(name, text, token):
    try:
        tok = tokweb.Tokenizer.from_pretrained(name, token=token or None)
        return json.dumps(tok.encode(text).ids)
    except tokweb.LoadError as error:
        return json.dumps(str(error))
ids`);
}
"""
WORKER = """
import { start } from "./start.js";
let ids;
onmessage = async ({ data: [name, ...args] }) => {
  if (name === "start") ids = await start(...args);
  postMessage(name === "start" ? "" : ids(...args));
};
"""
THREADS = {
    "main thread": """async (urls) => {
      const ids = await (await import("./start.js")).start(...urls);
      window.ids = async (...args) => ids(...args);
    }""",
    "worker": """async (urls) => {
      const worker = new Worker("worker.js", { type: "module" });
      const call = (...message) => new Promise((resolve) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.postMessage(message);
      });
      await call("start", ...urls);
      window.ids = (...args) => call("ids", ...args);
    }""",
}


@pytest.fixture(scope="module")
def hub():
    # A SentencePiece model is not text, so any decoding on the way would spoil it.
    real = {"org/gpt2": ("gpt2", "tokenizer.json"), "org/t5": ("t5-small", "spiece.model")}
    repos = {
        repo: {file[1]: real_files.hub_file(*file).read_bytes()} for repo, file in real.items()
    }
    with serving(repos | {"org/gated": repos["org/gpt2"]}) as hub:
        yield hub


@pytest.fixture(scope="module", params=THREADS)
def ids(request, hub, profile, built_site, tmp_path_factory):
    """Their page has its own Pyodide and origin; only the wheel comes from tokweb's site."""
    theirs = tmp_path_factory.mktemp("theirs")
    shutil.copytree(built_site / "pyodide", theirs / "pyodide")
    micropip = downloads.micropip_wheel()
    shutil.copy(micropip, theirs)
    (theirs / "index.html").write_text("<!doctype html>")
    (theirs / "start.js").write_text(START)
    (theirs / "worker.js").write_text(WORKER)
    with (
        serve(built_site) as site,
        serve(theirs) as url,
        profile.new_page() as page,
    ):
        page.goto(url)
        page.evaluate(THREADS[request.param], [url, micropip.name, site, hub.url])
        call = "async (args) => JSON.parse(await ids(...args))"
        yield lambda name, token="": page.evaluate(call, [name, TEXT, token])


def test_a_download_gives_the_references_ids(ids):
    reference = tokenizers.Tokenizer.from_file(str(real_files.tokenizer_json("gpt2")))
    assert ids("org/gpt2") == reference.encode(TEXT).ids


def test_a_binary_file_arrives_whole(ids):
    model = sentencepiece.SentencePieceProcessor(
        str(real_files.hub_file("t5-small", "spiece.model"))
    )
    assert ids("org/t5") == model.encode(TEXT)


def test_a_gated_model_needs_its_token_which_follows_no_redirect_elsewhere(ids, hub):
    assert "is gated" in ids("org/gated")
    assert ids("org/gated", token="secret") == ids("org/gpt2")
    at_storage = [request for request in hub.seen if request.path.startswith("/blobs/org/gated")]
    assert {request.token for request in at_storage} == {None}


def test_a_missing_model_is_named(ids):
    assert "nobody/nothing was not found" in ids("nobody/nothing")
