"""What a release pickled opens whole. `make_pickles.py` wrote the file, at commit f83a97d."""

import lzma
import pickle
from pathlib import Path

import tokenizers

from tests.support.reference import fields
from tokweb import AddedToken, Tokenizer

MADE = pickle.loads(lzma.decompress(Path(__file__).with_name("pickles-1.pickle.xz").read_bytes()))
TEXTS = MADE["texts"]


def test_tokenizers_and_encodings_give_the_references_results():
    assert len(MADE["documents"]) > 50
    for document, tokenizer, encoding in MADE["documents"]:
        expected = fields(tokenizers.Tokenizer.from_str(document).encode(*TEXTS))
        ours = pickle.loads(tokenizer)
        assert fields(ours.encode(*TEXTS)) == expected
        assert fields(Tokenizer.from_str(ours.to_str()).encode(*TEXTS)) == expected
        assert fields(pickle.loads(encoding)) == expected


def test_a_released_encoding_answers_questions_about_positions():
    for document, _, pickled in MADE["documents"]:
        ours = pickle.loads(pickled)
        theirs = tokenizers.Tokenizer.from_str(document).encode(*TEXTS)
        for at in range(len(TEXTS[0])):
            assert ours.char_to_token(at) == theirs.char_to_token(at)


def test_other_formats_and_changed_settings_give_what_they_gave():
    for pickled, ids, decoded in MADE["others"]:
        tok = pickle.loads(pickled)
        assert (tok.encode(TEXTS[0]).ids, tok.decode(ids)) == (ids, decoded)


def test_an_added_token_keeps_its_flags():
    assert pickle.loads(MADE["added token"]) == AddedToken("<x>", rstrip=True, special=True)
