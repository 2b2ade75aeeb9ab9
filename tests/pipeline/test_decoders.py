import random

import pytest
from tokenizers.pre_tokenizers import ByteLevel

from tests.support.documents import bpe
from tests.support.reference import both
from tokweb import TokwebError

BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
WORDPIECE = {"type": "WordPiece", "prefix": "##", "cleanup": True}


@pytest.mark.parametrize(
    ("decoder", "tokens", "expected"),
    [
        (None, ["a", "b"], "a b"),
        ({"type": "Sequence", "decoders": []}, ["a", "b"], "ab"),
        ({"type": "Metaspace", "replacement": "▁"}, ["▁▁a▁b", "▁c"], "ab c"),
        (BYTE_LEVEL, ["Ġa", "Ġ海", "zéz"], " aĠ海z\ufffdz"),
        ({"type": "ByteFallback"}, ["<0x41>", "<0xE2>", "<0x82>"], "\ufffd" * 3),
        ({"type": "ByteFallback"}, ["<0xc3>", "<0xa9>", "<0x+A>", "<0xZZ>"], "é\n<0xZZ>"),
        (WORDPIECE, ["##ing", "##s"], "##ings"),
        (WORDPIECE, ["it", "'", "s", "do", "not", "."], "it ' s do not."),
        (WORDPIECE, ["i", "do not", "n't", "'m", "'s", "'ve", "'re"], "i don'tn't'm's've're"),
    ],
)
def test_decoding(decoder, tokens, expected):
    for tok in both({"model": bpe(tokens), "decoder": decoder}):
        assert tok.decode([*range(len(tokens)), 999]) == expected


def test_broken_utf8_is_replaced_as_in_the_reference():
    ours, theirs = both({"model": bpe(sorted(ByteLevel.alphabet())), "decoder": BYTE_LEVEL})
    ids = random.Random(7).choices(range(256), k=50_000)
    assert ours.decode(ids) == theirs.decode(ids)


def test_stripping_one_character_from_both_ends_is_a_clear_error():
    strip = {"type": "Strip", "content": "a", "start": 1, "stop": 1}
    ours, _ = both({"model": bpe("a"), "decoder": strip})
    with pytest.raises(TokwebError, match="Strip decoder"):
        ours.decode([0])
