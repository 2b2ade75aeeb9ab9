import io
import json

import tokenizers

import tokweb
from tests.page.client import Client
from tests.site.references import EXAMPLE


def test_the_vectors_ignore_the_pages_settings_and_answers_are_judged_by_them():
    client = Client(text="typed", lowercase=True, max_length=4)
    data = client.ask("check.vectors", format="jsonl")
    assert data == tokweb.vectors(tokweb.load(EXAMPLE)).to_jsonl()

    def judge(content):
        return client.reply("check.answers", files={"a": io.BytesIO(content)})

    assert judge(client.ask("check.vectors", format="out"))["result"]["ok"]
    assert judge(data)["error"]["kind"] == "LoadError"
    right = tokenizers.Tokenizer.from_file(str(EXAMPLE))
    texts = [json.loads(line)["text"].replace("\r\n", "\n") for line in data.splitlines()]
    rows = [right.encode(text, add_special_tokens=False).ids for text in texts]
    (failure,) = judge(json.dumps(rows).encode())["result"]["failures"]
    assert failure["text"] == "\r\n"
    for side, text in (("expected", "\r\n"), ("got", "\n")):
        ids = right.encode(text, add_special_tokens=False).ids
        assert [piece["id"] for piece in failure[side]["pieces"]] == ids
