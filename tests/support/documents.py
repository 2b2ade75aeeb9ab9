"""Small tokenizer.json documents, written by their parts."""

from tests.support.reference import assert_same, both

BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]


def numbered(tokens):
    return {token: id for id, token in enumerate(dict.fromkeys(tokens))}


def bpe(tokens, merges=(), **options):
    vocab = numbered([*tokens, *map("".join, merges)])
    return {"type": "BPE", "vocab": vocab, "merges": list(merges), **options}


def unigram(scores, **options):
    return {"type": "Unigram", "vocab": [["<unk>", 0.0], *scores], "unk_id": 0, **options}


def characters(letters):
    """A model that shows each character of `letters` as it arrives."""
    return bpe(["?", *letters], unk_token="?")


def added(content, **flags):
    off = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized", "special"), False)
    return {"id": 0, "content": content, **off, **flags}


def encode(text, model, pair=None, **parts):
    """tokweb's encoding, once it is known to equal the reference's."""
    return assert_same(*both({"model": model, **parts}), text, pair)


def pieces(text, model, **parts):
    return "|".join(encode(text, model, **parts).tokens)
