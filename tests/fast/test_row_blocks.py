"""Tables read in blocks equal tables read plainly, and so do the errors."""

import contextlib
import gzip
import io
import json
import random

import pytest
import tokenizers

from tokweb import LoadError, Tokenizer, load
from tokweb.fast import row_blocks
from tokweb.formats import json_text, read_tokenizer_json, tokenizer_json
from tokweb.formats.tokenizer_json import in_blocks

LAYOUTS = [{"indent": 2}, {}, {"separators": (",", ":")}]
MISLEADING = ['"', "\\", "]", "[", "{", "}", ",", "0", "😀", "],[", "]]", '":1,', '"merges":[["']
VOCAB = '"vocab":{"a":0,"b":1,"ab":2}'


@pytest.fixture
def tiny_blocks(monkeypatch):
    monkeypatch.setattr(row_blocks, "_BLOCK_SIZE", 40)
    monkeypatch.setattr(row_blocks, "_VOCAB_BLOCK_SIZE", 20)


def outcome(read, data):
    try:
        model = read(data, "t").model
    except LoadError as error:
        return str(error)
    return model, list(getattr(model, "vocab", ()))


def read_plainly(data, name):
    return tokenizer_json.read_document(json_text.parse(data, name), name)


def read_only_in_blocks(data, name):
    return in_blocks.read(io.BytesIO(data), name)


def random_file(rng, kind, layout):
    letters = rng.sample(MISLEADING + ["], ["] * (kind != "lines"), 4)
    pairs = [rng.choices(letters, k=2) for _ in range(rng.randint(1, 30))]
    tokens = dict.fromkeys([*letters, *map("".join, pairs)])
    if kind == "scores":
        model = {"vocab": [[token, -rng.random()] for token in tokens]}
    else:
        merges = pairs if kind == "pairs" else list(map(" ".join, pairs))
        model = {"vocab": {token: id for id, token in enumerate(tokens)}, "merges": merges}
    return json.dumps({"model": model}, ensure_ascii=rng.random() < 0.5, **layout).encode()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", ["pairs", "lines", "scores"])
def test_tables_full_of_json_syntax_read_the_same(tiny_blocks, kind, layout):
    rng = random.Random(2)
    served = 0
    for _ in range(80):
        data = random_file(rng, kind, layout)
        expected = outcome(read_plainly, data)
        assert outcome(read_tokenizer_json, data) == expected
        with contextlib.suppress(LoadError):
            if found := read_only_in_blocks(data, "t"):
                assert found.model == expected[0]
                served += 1
    assert served > 20


@pytest.mark.parametrize("kind", ["pairs", "lines", "scores"])
@pytest.mark.slow
def test_damaged_files_have_the_same_outcome(tiny_blocks, kind):
    rng = random.Random(3)
    for _ in range(600):
        data = random_file(rng, kind, rng.choice(LAYOUTS))
        at = rng.randrange(1, len(data))
        put = rng.choice([b"", b",", b'"', b"]", b"}", b"[", b" ", b"\f", b"\xff", b"1"])
        data = data[:at] + put + data[at + rng.randint(0, 2) :]
        assert outcome(read_tokenizer_json, data) == outcome(read_plainly, data)


@pytest.mark.parametrize(
    "row",
    [
        *('"ab"', '{"a":0,"b":0}', '["a"]', '["a","b","a"]', '["a",["b"]]', '["a","b"],'),
        *('["a","x"]', r'["\ud800",-1.0]', '["a",NaN]', '["a","b"]]', "[" * 200 + "]" * 200),
        *('"a x"', '"a  b"', "7", r'"\ud800 a"', '"a b",'),
    ],
)
@pytest.mark.parametrize(
    ("opening", "good"),
    [(f'{VOCAB},"merges"', '["a","b"]'), (f'{VOCAB},"merges"', '"a b"'), ('"vocab"', '["a",-1.0]')],
)
def test_a_bad_row_is_refused_in_the_same_words(tiny_blocks, opening, good, row):
    rows = ",".join([*[good] * 9, row, *[good] * 9])
    data = f'{{"model":{{{opening}:[{rows}]}}}}'.encode()
    expected = outcome(read_plainly, data)
    assert isinstance(expected, str)
    assert outcome(read_tokenizer_json, data) == expected


@pytest.mark.parametrize(
    "model",
    [
        '"vocab":{"a":0,"b":1,"ab":2,"c":3,"d":4,"e":5,"a":6},"merges":["a b"]',
        f'{VOCAB},"merges":["a b"],"vocab":{{"b":0,"a":1,"ab":2}}',
        f'{VOCAB},"vocab":{{"b":0,"a":1,"ab":2}},"merges":["a b"]',
        f'{VOCAB},"other":{{"x":1}},"merges":["a b"]',
        f'"other":{{"vocab":{{"x":1}}}},{VOCAB},"merges":["a b"]',
        f'"other":{{"vocab":{{"x":1}},"merges":["x x"]}},{VOCAB},"merges":["a b"]',
        f'{VOCAB},"merges":["a b"],"other":["a b"]',
        f'"merges":["a b"],{VOCAB}',
        '"vocab":{},"merges":["a b"]',
        '"vocab":{"a":0}],[{"b":1,"ab":2},"merges":["a b"]',
        *(
            f'"vocab":{{"a":{"[" * depth}{"]" * depth},"a":0,"b":1,"ab":2}},"merges":["a b"]'
            for depth in (97, 98)
        ),
    ],
)
def test_repeated_and_misplaced_keys_read_the_same(tiny_blocks, model):
    data = f'{{"model":{{{model}}}}}'.encode()
    assert outcome(read_tokenizer_json, data) == outcome(read_plainly, data)


@pytest.mark.parametrize("space", ["\f", "\v"])
@pytest.mark.parametrize("rows", ['[ "a","a"], [ "a","a"]', '"a\\u0020a", "a\\u0020a"'])
def test_only_jsons_own_spaces_may_stand_between_items(monkeypatch, rows, space):
    monkeypatch.setattr(row_blocks, "_BLOCK_SIZE", 1)
    monkeypatch.setattr(row_blocks, "_VOCAB_BLOCK_SIZE", 1)
    text = f'{{"model":{{"vocab": {{ "a": 0, "aa":1 }}, "merges": [ {rows} ] }}}}'
    assert Tokenizer.from_str(text).encode("aa").ids == [1]
    for at in (at for at, char in enumerate(text) if char == " "):
        changed = text[:at] + space + text[at + 1 :]
        with pytest.raises(Exception, match="line 1 column"):
            tokenizers.Tokenizer.from_str(changed)
        with pytest.raises(LoadError, match="not valid JSON"):
            Tokenizer.from_str(changed)


@pytest.mark.parametrize("spell", [list, " ".join])
@pytest.mark.slow
def test_a_large_file_is_never_in_memory_whole(spell):
    class Watched(io.BytesIO):
        most = 0

        def read(self, size=-1):
            data = super().read(size)
            self.most = max(self.most, len(data))
            return data

    words = [f"{number:050}" for number in range(20_000)]
    vocab = {token: id for id, token in enumerate(["a", *words, *("a" + w for w in words)])}
    model = {"vocab": vocab, "merges": [spell(("a", word)) for word in words]}
    file = Watched(json.dumps({"model": model}, indent=2).encode())
    assert load({"tokenizer.json": file}).get_vocab() == vocab
    assert file.most <= 2**20 < len(file.getvalue()) / 3


@pytest.mark.parametrize("wrap", [lambda stream: stream, io.BufferedReader])
@pytest.mark.slow
def test_a_stream_that_unpacks_is_rewound_no_more_often_for_being_long(tiny_blocks, wrap):
    class Packed(io.BytesIO):
        rewinds = 0

        def seek(self, *where):
            self.rewinds += 1
            return super().seek(*where)

    def rewinds(size):
        vocab = {"a": 0, "aa": 1} | {f"{number:050}": number for number in range(2, size)}
        data = json.dumps({"model": {"vocab": vocab, "merges": ["a a"] * size}}).encode()
        packed = Packed(gzip.compress(data))
        assert load(wrap(gzip.GzipFile(fileobj=packed))).get_vocab() == vocab
        return packed.rewinds

    assert rewinds(12_000) <= rewinds(3_000) + 1
