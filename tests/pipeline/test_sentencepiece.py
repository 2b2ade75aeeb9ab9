import random

import pytest
import sentencepiece

from tests.support import binary_files, texts
from tests.support.binary_files import field, model_of
from tests.unicode.reference import build_charsmap
from tokweb import Tokenizer, spec
from tokweb.fast.sentencepiece import fast_rules
from tokweb.formats.sentencepiece import read
from tokweb.pipeline.sentencepiece import decode, normalize, sources

# Rules that delete, make spaces, hold runs of spaces, span a space, and share prefixes.
RULES = {"x": "", "t": " ", "w": "  a  ", "ab": "é", "abc": " ", "c ": "▁", "é\u0301": "e e"}
PROTECTED = ["b  b", "ta", "é", " w"]


@pytest.mark.parametrize("flags", range(32))
@pytest.mark.slow
def test_normalizing_equals_the_reference_under_every_setting(flags):
    prefix, collapse, escape, suffix, has_rules = (flags >> bit & 1 for bit in range(5))
    settings = field(3, prefix) + field(4, collapse) + field(5, escape)
    data = model_of(
        [("a", -1), *((symbol, 0, 4) for symbol in PROTECTED[: 4 if flags % 3 else 0])],
        trainer=field(24, suffix),
        normalizer=settings + (field(2, build_charsmap(RULES)) if has_rules else b""),
    )
    reference = sentencepiece.SentencePieceProcessor(model_proto=data)
    (stage,) = read(data, "test.model").normalizers
    rng = random.Random(flags)
    pieces = [*"abcxtw   ▁é\u0301", "abc", "b  b"]
    for _ in range(300):
        text = "".join(rng.choices(pieces, k=rng.randrange(8)))
        expected, offsets = reference.normalize(text, with_offsets=True)
        assert normalize(stage, text) == expected, text
        origins = list(sources(stage, text))
        assert len(origins) == len(expected), text
        # The added marker has no character of its own, so it borrows its neighbour's.
        inner = slice(None) if not prefix else slice(-1) if suffix else slice(1, None)
        for origin, offset in zip(origins[inner], offsets[: len(expected)][inner], strict=True):
            # The reference points all of a protected symbol at its start; here each character of
            # it keeps its own place, so that the symbol's span reaches its end.
            symbols = [symbol for symbol in stage.protected if text.startswith(symbol, offset)]
            assert 0 <= origin - offset < max(map(len, symbols), default=1), text
        assert normalize(stage, text, fast_rules) == expected, text
        assert list(sources(stage, text, fast_rules)) == origins, text


def test_a_user_defined_symbol_spans_all_its_characters():
    data = model_of([("▁", -1), ("a", -1), ("<sep>", 0, 4)])
    text = "a<sep>a <sep>"
    reference = sentencepiece.SentencePieceProcessor(model_proto=data)
    pieces = reference.encode(text, out_type="proto").pieces
    encoding = Tokenizer(read(data, "test.model")).encode(text)
    spans = [
        span
        for token, span in zip(encoding.tokens, encoding.offsets, strict=True)
        if token == "<sep>"
    ]
    assert spans == [(p.begin, p.end) for p in pieces if p.piece == "<sep>"] == [(1, 6), (8, 13)]


def test_a_real_charsmap_equals_the_reference():
    data = binary_files.real_model("t5-small").read_bytes()
    reference = sentencepiece.SentencePieceProcessor(model_proto=data)
    (stage,) = read(data, "spiece.model").normalizers
    for text in [texts.multilingual(), *texts.hard_strings(2000, seed=1)]:
        assert normalize(stage, text, fast_rules) == reference.normalize(text), text


def test_the_added_marker_points_at_its_neighbour():
    assert sources(spec.SentencePieceNormalizer(), "  a  b ") == [2, 2, 3, 5]
    assert sources(spec.SentencePieceNormalizer(whitespace_as_suffix=True), " ab ") == [1, 2, 2]


@pytest.mark.slow
def test_a_million_spaces_collapse_to_one_marker():
    assert normalize(spec.SentencePieceNormalizer(), "a" + " " * 1_000_000 + "b") == "▁a▁b"


def test_only_the_stray_bytes_of_a_run_become_replacement_characters():
    stage = spec.SentencePieceDecoder(byte_fallback=True)
    assert decode(stage, ["<0x41>", "<0xE2>", "<0x82>", "▁b"]) == ["A\ufffd\ufffd b"]
