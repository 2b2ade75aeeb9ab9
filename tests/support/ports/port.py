"""A right port with a joint at every stage: `tokenizers`' parts, and plain Python between them."""

import json
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import regex
import tokenizers

import tokweb
from tests.support import real_files

GPT2, ROBERTA, LLAMA3, QWEN = "gpt2", "roberta-base", "llama3_1", "qwen3"
SMOL, MODERN = "SmolLM2-135M-Instruct", "ModernBERT-base"
LLAMA2, T5, XLMR = "llama2", "t5-small", "xlm-roberta-base"
BERT, CASED = "bert-base-uncased", "bert-base-cased"
SPACES = "".join(filter(regex.compile(r"\p{White_Space}").match, map(chr, range(0x3001))))


@cache
def document(name):
    return json.loads(real_files.tokenizer_json(name).read_bytes())


@cache
def reference(name):
    return tokenizers.Tokenizer.from_file(str(real_files.tokenizer_json(name)))


@cache
def ours(name):
    """tokweb's tokenizer, and its vectors."""
    tok = tokweb.load(real_files.tokenizer_json(name))
    return tok, tokweb.vectors(tok)


def stage(kind, settings):
    """One of `tokenizers`' stages from its JSON. `kind` is its key in tokenizer.json."""
    model = {"type": "WordLevel", "vocab": {}, "unk_token": "?"}
    return getattr(
        tokenizers.Tokenizer.from_str(json.dumps({"model": model, kind: settings})), kind
    )


class Port:
    """Every step is an attribute, which a mistake may replace or wrap."""

    def __init__(self, name):
        self.name, self.document, self.right = name, document(name), reference(name)
        self.added = {token["content"]: dict(token) for token in self.document["added_tokens"]}
        self.normalizer, self.pre_tokenizer = self.right.normalizer, self.right.pre_tokenizer
        self.model = self.right.model
        self.spaces = SPACES

    def encode(self, text):
        ids = []
        for raw in self.find_added(text, normalized=False):
            parts = [raw] if isinstance(raw, int) else self.find_added(self.normalize(raw), True)
            for part in parts:
                if isinstance(part, int):
                    ids.append(part)
                else:
                    ids += [id for word in self.split(part) for id in self.tokenize(word)]
        return ids

    def added_pattern(self, contents):
        return "|".join(map(regex.escape, sorted(contents, key=len, reverse=True)))

    def find_added(self, text, normalized):
        """The stretches of plain text, none empty, and the ids between them."""
        patterns = vars(self).setdefault("patterns", {})
        if normalized not in patterns:
            contents = [c for c, token in self.added.items() if token["normalized"] == normalized]
            patterns[normalized] = regex.compile(self.added_pattern(contents) or "(?!)")
        parts, done = [], 0
        for match in patterns[normalized].finditer(text):
            token, before = self.added_token(match[0]), text[done : match.start()]
            parts += [before.rstrip(self.spaces) if token["lstrip"] else before, token["id"]]
            rest = text[match.end() :]
            done = len(text) - len(rest.lstrip(self.spaces) if token["rstrip"] else rest)
        return [part for part in (*parts, text[done:]) if part != ""]

    def added_token(self, matched):
        return self.added[matched]

    def normalize(self, text):
        return self.normalizer.normalize_str(text) if self.normalizer else text

    def split(self, text):
        if not self.pre_tokenizer:
            return [text]
        return [word for word, _ in self.pre_tokenizer.pre_tokenize_str(text)]

    def tokenize(self, word):
        return [token.id for token in self.model.tokenize(word)]

    def decode(self, ids):
        return self.right.decode(ids, skip_special_tokens=False)

    def before(self, step, change):
        """Pass what goes into a step through `change`."""
        right = getattr(self, step)
        setattr(self, step, lambda value: right(change(value)))

    def after(self, step, change):
        """Pass what comes out of a step through `change`."""
        right = getattr(self, step)
        setattr(self, step, lambda value: change(right(value)))

    def edit(self, kind, old, new):
        """Build the normalizer or pre_tokenizer again, with `old` replaced in its JSON."""
        source = json.dumps(self.document[kind])
        assert old in source, source[:500]
        setattr(self, kind, stage(kind, json.loads(source.replace(old, new))))


class Mistake(NamedTuple):
    stage: str
    tokenizer: str
    plant: Callable[[Port], object]
    witness: str | None = None

    @property
    def name(self):
        return f"{self.plant.__name__}-{self.tokenizer}"

    def port(self):
        port = Port(self.tokenizer)
        self.plant(port)
        return port

    def shows_on(self, text):
        right, port = Port(self.tokenizer), self.port()
        ids = right.right.encode(text, add_special_tokens=False).ids
        if self.stage == "decoder":
            return port.decode(ids) != right.decode(ids)
        return port.encode(text) != ids

    def verify(self):
        (tok, vectors), port = ours(self.tokenizer), self.port()
        decode = port.decode if self.stage == "decoder" else None
        return tokweb.verify(tok, port.encode, decode=decode, vectors=vectors)

    def first_failing_case(self):
        """None if the mistake is missed. This is much quicker than `verify`."""
        port, cases = self.port(), sorted(ours(self.tokenizer)[1], key=lambda case: len(case.text))
        if self.stage == "decoder":
            return next((case for case in cases if port.decode(case.ids) != case.decoded), None)
        return next((case for case in cases if port.encode(case.text) != case.ids), None)


def mistakes():
    """A new list, and a decorator that adds a function to it for each tokenizer named."""
    found = []

    def mistake(stage, *names):
        return lambda plant: found.extend(Mistake(stage, name, plant) for name in names)

    return found, mistake
