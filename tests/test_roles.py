from dataclasses import replace

import pytest
import tokenizers

from tests.support import real_files
from tokweb import Tokenizer, TokwebError

BERT_ROLES = {role: f"[{role.upper()}]" for role in ("unk", "pad", "cls", "sep", "mask")}


@pytest.mark.parametrize(
    ("name", "roles"),
    [
        ("gpt2", {"eos": "<|endoftext|>"}),
        ("bert-base-uncased", BERT_ROLES),
        ("t5-small", {"eos": "</s>", "unk": "<unk>", "pad": "<pad>"}),
        (
            "siglip2-base-patch16-224",
            {role: f"<{role}>" for role in ("bos", "eos", "unk", "pad", "mask")},
        ),
        ("llama2", {"bos": "<s>", "eos": "</s>", "unk": "<unk>"}),
        (
            "roberta-base",
            {"bos": "<s>", "cls": "<s>", "eos": "</s>", "sep": "</s>"}
            | {"unk": "<unk>", "pad": "<pad>", "mask": "<mask>"},
        ),
    ],
)
def test_roles_that_the_file_itself_shows(name, roles):
    path = str(real_files.tokenizer_json(name))
    reference = tokenizers.Tokenizer.from_file(path)
    expected = {role: (reference.token_to_id(token), token) for role, token in roles.items()}
    special = Tokenizer.from_file(path).special
    assert {role: (token.id, token.content) for role, token in special.items()} == expected


def test_a_missing_role_says_why():
    spec = Tokenizer.from_file(real_files.tokenizer_json("gpt2")).spec
    special = Tokenizer(replace(spec, roles={"mask": "<mask>"})).special
    assert "pad" not in special
    assert special.get("mask") is None
    for role, cause in (
        ("pad", "no pad token"),
        ("mask", "'<mask>', which is not in the vocabulary"),
        ("padding", "not a role"),
    ):
        with pytest.raises(TokwebError, match=cause):
            special[role]


def test_padding_with_a_mismatched_id_names_no_pad_token():
    tok = Tokenizer.from_file(real_files.tokenizer_json("gpt2"))
    with pytest.warns(UserWarning):
        tok.enable_padding()
    assert "pad" not in tok.special
