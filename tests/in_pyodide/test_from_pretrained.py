"""`from_pretrained` in Chromium, on someone else's Pyodide page, against a stand-in Hub."""

import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import sentencepiece
import tokenizers

from tests.support import real_files
from tests.support.browser import running, serve
from tokweb.sitebuild import downloads

TEXT = "Ünïcode survives the download 😀"
FILES = {
    "/org/gpt2/resolve/main/tokenizer.json": ("gpt2", "tokenizer.json"),
    "/org/gated/resolve/main/tokenizer.json": ("gpt2", "tokenizer.json"),
    # Not text, so any decoding on the way would spoil it.
    "/org/t5/resolve/main/spiece.model": ("t5-small", "spiece.model"),
}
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


class StandInHub(BaseHTTPRequestHandler):
    def do_OPTIONS(self):
        self.answer(204, {"Access-Control-Allow-Headers": "authorization"})

    def do_GET(self):
        if self.path.startswith("/storage/"):
            content = real_files.hub_file(*FILES[self.path.removeprefix("/storage")]).read_bytes()
            self.answer(200, {"Content-Type": "application/octet-stream"}, content)
        elif self.path.startswith("/org/gated/") and self.headers["Authorization"] != "Bearer key":
            self.answer(401, {"X-Error-Code": "GatedRepo"})
        elif self.path in FILES:
            self.answer(302, {"Location": f"/storage{self.path}"})
        elif self.path.startswith("/org/"):
            self.answer(404, {"X-Error-Code": "EntryNotFound"})
        else:
            self.answer(401, {"X-Error-Code": "RepoNotFound"})

    def answer(self, status, headers, content=b""):
        self.send_response(status)
        shared = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "*"}
        for name, value in (shared | headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


@pytest.fixture(scope="module", params=THREADS)
def ids(request, profile, built_site, tmp_path_factory):
    """Their page has its own Pyodide and origin; only the wheel comes from tokweb's site."""
    theirs = tmp_path_factory.mktemp("theirs")
    shutil.copytree(built_site / "pyodide", theirs / "pyodide")
    micropip = downloads.micropip_wheel()
    shutil.copy(micropip, theirs)
    (theirs / "index.html").write_text("<!doctype html>")
    (theirs / "start.js").write_text(START)
    (theirs / "worker.js").write_text(WORKER)
    with (
        running(ThreadingHTTPServer(("127.0.0.1", 0), StandInHub)) as hub,
        serve(built_site) as site,
        serve(theirs) as url,
        profile.new_page() as page,
    ):
        page.goto(url)
        hub_url = f"http://127.0.0.1:{hub.server_port}"
        page.evaluate(THREADS[request.param], [url, micropip.name, site, hub_url])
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


def test_a_gated_model_needs_its_token(ids):
    assert "is gated" in ids("org/gated")
    assert ids("org/gated", token="key") == ids("org/gpt2")


def test_a_missing_model_is_named(ids):
    assert "nobody/nothing was not found" in ids("nobody/nothing")
