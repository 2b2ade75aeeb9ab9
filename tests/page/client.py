"""The page's side of the conversation with its worker, on CPython."""

import io
import json
from functools import cache

from tests.site.references import EXAMPLE
from tests.support import real_files
from tokweb.page.handler import handle
from tokweb.page.session import MAIN, Session

BERT = "bert-base-uncased"


class Client:
    def __init__(self, name=None, text="", pair=None, **settings):
        """Has the real tokenizer `name`, which is read once for all tests, or else the example."""
        self.session = Session()
        self.type(text, pair, **settings)
        if name:
            self.add(MAIN, name)
        else:
            self.load(EXAMPLE)

    def reply(self, name, /, files=None, **args):
        reply = handle(self.session, json.dumps({"name": name, "args": args}), files)
        return {"result": reply} if isinstance(reply, bytes) else json.loads(reply)

    def ask(self, name, /, **args):
        reply = self.reply(name, **args)
        assert "result" in reply, reply
        return reply["result"]

    def add(self, slot, name):
        self.session.put(slot, _loaded(name))

    def load(self, *paths, **args):
        files = {path.name: io.BytesIO(path.read_bytes()) for path in paths}
        return self.ask("load", files=files, **args)

    def load_document(self, slot, document):
        files = {"tokenizer.json": io.BytesIO(json.dumps(document).encode())}
        return self.ask("load", files=files, slot=slot)

    def type(self, text, pair=None, **settings):
        self.session.update({"text": text, "pair": pair, "settings": settings})

    def encode(self, text, pair=None, **settings):
        inputs = {"text": text, "pair": pair, "settings": settings}
        reply = json.loads(handle(self.session, json.dumps({"name": "encode", "inputs": inputs})))
        return reply.get("result") or reply["error"]

    def pieces(self):
        return self.ask("token_blocks", start=0, end=1, size=1000)[0]["pieces"]

    def grid(self, row=0):
        return self.ask("grid_lines", row=row, top=0, bottom=99, left=0, right=99)


def checked(client, pasted):
    """The verdict of Check my ids."""
    return client.ask("check.verdict", ids=str(pasted))["verdict"]


def causes(client, pasted):
    """Those of the one difference that Check my ids finds."""
    (difference,) = checked(client, pasted)["differences"]
    return dict(difference["causes"])


@cache
def _loaded(name):
    client = Client()
    client.load(real_files.tokenizer_json(name))
    return client.session.stored()
