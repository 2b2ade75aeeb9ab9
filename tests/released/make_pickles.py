"""Writes the pickles of a release. Run it in a checkout of that release, with the file to write:

PYTHONPATH=. python -P make_pickles.py pickles-1.pickle.xz
"""

import json
import lzma
import pickle
import random
import sys
import warnings
from functools import partial
from pathlib import Path

import tokenizers

import tokweb
from tests.support import binary_files, random_pipelines
from tests.support.reference import fields, outcome

TEXTS = ("ab ba. 1 é", "Ab▁c  か<s>a")
PIECES = [("▁", -1, 1), ("a", -2, 1), ("b", -3, 1), ("ab", -0.5, 1)]


def from_documents():
    """Small random tokenizer.json files on which the release agrees with the reference."""
    for seed in range(120):
        document = json.dumps(random_pipelines.document(random.Random(seed)))
        # A charsmap is another project's data, and is not ours to commit.
        if "Precompiled" not in document and outcome(partial(agree, document)) is True:
            ours = tokweb.Tokenizer.from_str(document)
            yield document, pickle.dumps(ours), pickle.dumps(ours.encode(*TEXTS))


def agree(document):
    ours, theirs = (library.Tokenizer.from_str(document) for library in (tokweb, tokenizers))
    return fields(ours.encode(*TEXTS)) == fields(theirs.encode(*TEXTS))


def from_other_formats():
    """Each with the ids and decoding that the release gave."""
    ranks = {bytes([byte]): byte for byte in range(256)} | {b"ab": 256}
    changed = tokweb.builders.wordpiece(["[UNK]", "[CLS]", "[SEP]", "[PAD]", "ab", "b", "##a"])
    changed.add_tokens([tokweb.AddedToken("é", lstrip=True)])
    changed.enable_padding(pad_id=3, length=9)
    changed.enable_truncation(8)
    changed.lowercase = changed.encode_special_tokens = True
    for tok in (
        changed,
        tokweb.load(binary_files.model_of(PIECES, model_type=1)),
        tokweb.load(binary_files.model_of(PIECES, model_type=2)),
        tokweb.load(binary_files.rank_lines(ranks), split="gpt2"),
    ):
        ids = tok.encode(TEXTS[0]).ids
        yield pickle.dumps(tok), ids, tok.decode(ids)


if __name__ == "__main__":
    warnings.simplefilter("error")
    made = {
        "texts": TEXTS,
        "documents": list(from_documents()),
        "others": list(from_other_formats()),
        "added token": pickle.dumps(tokweb.AddedToken("<x>", rstrip=True, special=True)),
    }
    Path(sys.argv[1]).write_bytes(lzma.compress(pickle.dumps(made)))
