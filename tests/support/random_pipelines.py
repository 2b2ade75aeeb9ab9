"""Random tokenizer.json documents over small vocabularies, and random text for them."""

import base64
import json
from functools import cache

import sentencepiece
from sentencepiece import sentencepiece_model_pb2
from tokenizers.pre_tokenizers import ByteLevel

from tests.support.documents import BYTE_TOKENS, numbered

LETTERS = [*"aaabbc  ▁Ġ1.", "é", "\u0301", "か"]
TEXT_PIECES = [
    *LETTERS,
    *LETTERS,
    *"AB\n\t2-'İßΣ²海😀ﬁ\x01\x1c\xa0\u200b\u3099ー",
    *("ab", "aab", "  ", "'s", "<s>", "<X>", "[UNK]", "<0x61>", "\r\n", "한", "</w>", "##"),
]
BEHAVIORS = ["Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
REGEXES = [r"\s+", r"\p{L}+", r"\d{1,2}", "a|b", r" ?\w+", r"[^\w\s]", " {2,}", r"\s+$", "b*"]


def text(rng, longest=12):
    return "".join(rng.choices(TEXT_PIECES, k=rng.randrange(longest)))


def document(rng):
    pre_tokenizer = _sequence(rng, _pre_tokenizer, "pretokenizers")
    letters = list(LETTERS)
    if "ByteLevel" in json.dumps(pre_tokenizer):
        letters += rng.sample(sorted(ByteLevel.alphabet()), rng.choice([128, 256]))
    return {
        "version": "1.0",
        "added_tokens": [_added_token(rng) for _ in range(rng.choice([0, 1, 2, 4]))],
        "normalizer": _sequence(rng, _normalizer, "normalizers"),
        "pre_tokenizer": pre_tokenizer,
        "model": rng.choice([bpe_model, bpe_model, _wordpiece, _unigram, _wordlevel])(rng, letters),
        "post_processor": _sequence(rng, _post_processor, "processors", sizes=(1, 1, 1, 2)),
        "decoder": _sequence(rng, _decoder, "decoders"),
        "truncation": _truncation(rng) if rng.random() < 0.4 else None,
        "padding": _padding(rng) if rng.random() < 0.3 else None,
    }


def _flag(rng):
    return rng.random() < 0.5


def _flags(rng, *names):
    return {name: _flag(rng) for name in names}


def _word(rng, longest=4):
    return "".join(rng.choices(LETTERS, k=rng.randint(1, longest)))


def _sequence(rng, make, key, sizes=(0, 1, 1, 2, 2, 3)):
    if rng.random() < 0.2:
        return None
    stages = [make(rng) for _ in range(rng.choice(sizes))]
    return stages[0] if len(stages) == 1 else {"type": "Sequence", key: stages}


def _component(rng, options):
    kind = rng.choice(list(options))
    return {"type": kind, **options[kind]}


def _pattern(rng):
    return {"Regex": rng.choice(REGEXES)} if _flag(rng) else {"String": _word(rng, 2)}


def _replace(rng):
    return {"pattern": _pattern(rng), "content": rng.choice(["", " ", "▁", "ab"])}


def _byte_level(rng):
    return _flags(rng, "add_prefix_space", "trim_offsets", "use_regex")


def _metaspace(rng):
    scheme = rng.choice(["always", "first", "first", "never"])
    return {"replacement": rng.choice("▁▁▁a "), "prepend_scheme": scheme, "split": _flag(rng)}


@cache
def _charsmap():
    """SentencePiece's default rules, as T5 and XLM-R have them."""
    rules = sentencepiece.SentencePieceNormalizer(rule_name="nmt_nfkc")
    model = sentencepiece_model_pb2.ModelProto.FromString(rules.serialized_model_proto())
    return base64.b64encode(model.normalizer_spec.precompiled_charsmap).decode()


def _normalizer(rng):
    plain = ("NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents", "Nmt", "ByteLevel")
    options = {kind: {} for kind in plain} | {
        "Strip": _flags(rng, "strip_left", "strip_right"),
        "Replace": _replace(rng),
        "Prepend": {"prepend": rng.choice(["▁", " ", "a b"])},
        "Precompiled": {"precompiled_charsmap": _charsmap()},
        "BertNormalizer": _flags(rng, "clean_text", "handle_chinese_chars", "lowercase")
        | {"strip_accents": rng.choice([None, True, False])},
    }
    return _component(rng, options)


def _pre_tokenizer(rng):
    plain = ("Whitespace", "WhitespaceSplit", "BertPreTokenizer", "UnicodeScripts")
    options = {kind: {} for kind in plain} | {
        "Split": {"pattern": _pattern(rng), "behavior": rng.choice(BEHAVIORS)}
        | _flags(rng, "invert"),
        "ByteLevel": _byte_level(rng),
        "Metaspace": _metaspace(rng),
        "Punctuation": {"behavior": rng.choice(BEHAVIORS)},
        "Digits": _flags(rng, "individual_digits"),
        "CharDelimiterSplit": {"delimiter": rng.choice(LETTERS)},
        "FixedLength": {"length": rng.randint(1, 5)},
    }
    if _flag(rng):
        options = {kind: options[kind] for kind in ("Split", "ByteLevel", "Metaspace")}
    return _component(rng, options)


def _decoder(rng):
    options = {
        "ByteLevel": _byte_level(rng),
        "Metaspace": _metaspace(rng),
        "WordPiece": {"prefix": rng.choice(["##", "a", ""]), "cleanup": _flag(rng)},
        "BPEDecoder": {"suffix": rng.choice(["</w>", "b", ""])},
        "CTC": {"pad_token": "c", "word_delimiter_token": "▁", "cleanup": _flag(rng)},
        "Strip": {
            "content": rng.choice("a ▁"),
            "start": rng.randrange(3),
            "stop": rng.randrange(2),
        },
        "Replace": _replace(rng),
        "ByteFallback": {},
        "Fuse": {},
    }
    return _component(rng, options)


def _template(rng, texts):
    slots = [("Sequence", name) for name in texts]
    for _ in range(rng.randrange(4)):
        slots.insert(rng.randint(0, len(slots)), ("SpecialToken", rng.choice(["one", "two"])))
    return [{kind: {"id": name, "type_id": rng.randrange(3)}} for kind, name in slots]


def _post_processor(rng):
    markers = {"sep": ["</s>", 2], "cls": ["<s>", 1]}
    options = {
        "BertProcessing": markers,
        "RobertaProcessing": markers | _flags(rng, "trim_offsets", "add_prefix_space"),
        "ByteLevel": _byte_level(rng),
        "TemplateProcessing": {
            "single": _template(rng, rng.choice(["A", "A", "A", "AA"])),
            "pair": _template(rng, rng.choice(["AB", "AB", "BA", "ABA"])),
            "special_tokens": {
                "one": {"id": "one", "ids": [1], "tokens": ["<s>"]},
                "two": {"id": "two", "ids": [2, 3], "tokens": ["</s>", " x"]},
            },
        },
    }
    return _component(rng, options)


def _added_token(rng):
    content = rng.choice(["<s>", "<X>", "ab", "  ", "\n", "", _word(rng), _word(rng)])
    rare = {flag: rng.random() < 0.25 for flag in ("single_word", "lstrip", "rstrip")}
    return {"id": rng.randrange(50), "content": content, **rare} | _flags(
        rng, "normalized", "special"
    )


def _truncation(rng):
    return {
        "max_length": rng.randrange(14),
        "stride": rng.choice([0, 0, 1, 2]),
        "strategy": rng.choice(["LongestFirst", "LongestFirst", "OnlyFirst", "OnlySecond"]),
        "direction": rng.choice(["Left", "Right"]),
    }


def _padding(rng):
    return {
        "strategy": rng.choice(["BatchLongest", {"Fixed": rng.randrange(16)}]),
        "direction": rng.choice(["Left", "Right"]),
        "pad_to_multiple_of": rng.choice([None, 0, 4]),
        "pad_id": rng.randrange(3),
        "pad_type_id": rng.randrange(3),
        "pad_token": "<pad>",
    }


def _byte_tokens(rng):
    share = rng.choice([0, 0.8, 1])
    return [token for token in BYTE_TOKENS if rng.random() < share]


def bpe_model(rng, letters):
    prefix, suffix = rng.choice(["", "", "", "##"]), rng.choice(["", "", "", "</w>"])
    affixes = [(before, after) for before in ("", prefix) for after in ("", suffix)]
    tokens = ["[UNK]", *_byte_tokens(rng)]
    tokens += [b + c + a for c in letters for b, a in affixes if rng.random() < 0.95]
    mergeable = [b + c + a for c in LETTERS for b, a in affixes if b + c + a in tokens]
    if rng.random() < 0.2:
        mergeable += tokens[:2]
    merges = []
    for _ in range(rng.randrange(60)):
        left, right = rng.choices(mergeable, k=2)
        if right.startswith(prefix) and len(left + right) < 14:
            merges.append([left, right])
            mergeable.append(left + right[len(prefix) :])
    if _flag(rng):
        rng.shuffle(merges)
    return {
        "type": "BPE",
        "vocab": numbered([*tokens, *mergeable, _word(rng), _word(rng)]),
        "merges": merges,
        "unk_token": rng.choice([None, "[UNK]", "[UNK]", "[UNK]"]),
        "continuing_subword_prefix": prefix or None,
        "end_of_word_suffix": suffix or None,
        **_flags(rng, "fuse_unk", "byte_fallback"),
        "ignore_merges": rng.random() < 0.25,
    }


def _wordpiece(rng, letters):
    prefix = rng.choice(["##", "##", "", "a"])
    words = [*letters, *(_word(rng) for _ in range(30))]
    tokens = [before + word for word in words for before in ("", prefix) if rng.random() < 0.9]
    return {
        "type": "WordPiece",
        "vocab": numbered(["[UNK]", *tokens]),
        "unk_token": "[UNK]",
        "continuing_subword_prefix": prefix,
        "max_input_chars_per_word": rng.choice([3, 100, 100]),
    }


def _unigram(rng, letters):
    pieces = ["[UNK]", *_byte_tokens(rng), *(c for c in letters if rng.random() < 0.8)]
    pieces += [_word(rng) for _ in range(40)]
    # Few distinct scores make ties; long fractions exercise the reference's number parser.
    score = rng.choice([lambda: -rng.randrange(4) / 2, lambda: -10 * rng.random()])
    return {
        "type": "Unigram",
        "vocab": [[piece, score()] for piece in pieces],
        "unk_id": rng.choice([0, 0, 0, 0, 3, None]),
        "byte_fallback": _flag(rng),
    }


def _wordlevel(rng, letters):
    tokens = ["[UNK]", *letters, *(_word(rng) for _ in range(30))]
    return {"type": "WordLevel", "vocab": numbered(tokens), "unk_token": "[UNK]"}
