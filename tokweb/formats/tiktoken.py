"""tiktoken's rank files: on each line, a token's bytes in base64 and its rank."""

import re
from binascii import a2b_base64
from codecs import charmap_decode
from collections.abc import Mapping, Sequence

from tokweb import spec
from tokweb.errors import LoadError
from tokweb.formats.node import quote
from tokweb.pipeline.byte_alphabet import ALPHABET, token_bytes
from tokweb.unicode.patterns import RULES

END_OF_TEXT = "<|endoftext|>"
UTF8_BYTES = frozenset(range(0xF5)) - {0xC0, 0xC1}
"""The bytes that text can have."""

_BOM = b"\xef\xbb\xbf"
_LINE = rb"(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?+(?<=[^ \t\r\n])[ \t]+\d+"
# Two lines, because one alone could be a merge or a word with its count.
_OPENING = re.compile(rb"\s*+(?:%s[ \t]*[\r\n]\s*+){2}" % _LINE)

# By the SHA-256 of the file as published: its name, split rule and special tokens.
_PUBLISHED: dict[str, tuple[str, str, dict[str, int]]] = {
    "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930": (
        "r50k_base",
        "gpt2",
        {END_OF_TEXT: 50256},
    ),
    "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069": (
        "p50k_base",
        "gpt2",
        {END_OF_TEXT: 50256},
    ),
    "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7": (
        "cl100k_base",
        "cl100k",
        {
            END_OF_TEXT: 100257,
            "<|fim_prefix|>": 100258,
            "<|fim_middle|>": 100259,
            "<|fim_suffix|>": 100260,
            "<|endofprompt|>": 100276,
        },
    ),
    "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d": (
        "o200k_base",
        "o200k",
        {END_OF_TEXT: 199999, "<|endofprompt|>": 200018},
    ),
}


def looks_like(data: bytes) -> bool:
    return _OPENING.match(data, len(_BOM) if data.startswith(_BOM) else 0) is not None


def read(
    data: bytes,
    name: str,
    *,
    split: str | Sequence[str] | None = None,
    special_tokens: Mapping[str, int] | None = None,
) -> spec.Spec:
    """`split` and `special_tokens` replace those of a published encoding."""
    ranks, digest = _read_ranks(data.removeprefix(_BOM), name)
    label = "tiktoken"
    if digest in _PUBLISHED:
        encoding, published_split, published_tokens = _PUBLISHED[digest]
        label += " " + encoding
        split = published_split if split is None else split
        special_tokens = published_tokens if special_tokens is None else special_tokens
    if split is None:
        raise LoadError(
            f"{name} has {len(ranks):,} ranks and is not a published tiktoken encoding, or not "
            f"all of one. Ranks do not say how to split text: pass split= one of {', '.join(RULES)}"
        )
    stages = _split_stages(split, name)
    for byte, spelling in enumerate(ALPHABET):
        if spelling not in ranks and byte in UTF8_BYTES:
            raise LoadError(
                f"{name} has no rank for the byte 0x{byte:02X}, so it cannot encode every text"
            )
    special = _checked_special_tokens(special_tokens, ranks, name)
    scores = {token: float(-rank) for token, rank in ranks.items()}
    return spec.Spec(
        spec.ScoredBpe(ranks | special, scores, ignore_merges=True),
        added_tokens=tuple(spec.Added(content, special=True) for content in special),
        pre_tokenizers=(*stages, spec.ByteLevel(use_regex=False)),
        decoders=(spec.ByteLevelDecoder(added_tokens_as_written=True),),
        roles={"eos": END_OF_TEXT} if END_OF_TEXT in special else {},
        provenance=spec.Provenance(format=label, files=(name,)),
    )


def _read_ranks(data: bytes, name: str) -> tuple[dict[str, int], str]:
    """The ranks, and a digest that does not depend on line ends, spacing or order."""
    from hashlib import sha256

    ranks: dict[str, int] = {}
    lines: dict[int, bytes] = {}
    for number, line in enumerate(data.splitlines(), 1):
        if not (fields := line.split()):
            continue
        try:
            encoded, digits = fields
            token = charmap_decode(a2b_base64(encoded, strict_mode=True), "strict", ALPHABET)[0]
            rank = int(digits)
            if not token or not digits.isdigit():
                raise ValueError
        except ValueError:
            raise LoadError(
                f"{name}: line {number:,} is damaged or cut off: expected a token in base64 and "
                f"its rank, found {quote(line.decode(errors='replace'))}"
            ) from None
        if rank >= spec.ID_LIMIT:
            raise LoadError(f"{name}: line {number:,} has a rank past the limit of 2**32 - 1")
        if rank in lines:
            raise LoadError(f"{name}: line {number:,} repeats the rank {rank}")
        if token in ranks:
            raise LoadError(
                f"{name}: line {number:,} repeats the token {token_bytes(token)[:40]!r}"
            )
        ranks[token] = rank
        lines[rank] = b"%s %d\n" % (encoded, rank)
    return ranks, sha256(b"".join(map(lines.__getitem__, sorted(lines)))).hexdigest()


def _split_stages(split: object, name: str) -> list[spec.PreTokenizer]:
    stages: list[spec.PreTokenizer] = []
    for rule in split if isinstance(split, list | tuple) else [split]:
        if not isinstance(rule, str) or rule not in RULES:
            raise LoadError(f"{name}: {rule!r} is not a split rule: choose from {', '.join(RULES)}")
        stages += RULES[rule]
    return stages


def _checked_special_tokens(given: object, ranks: dict[str, int], name: str) -> dict[str, int]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise LoadError(f"{name}: special_tokens must map each token's text to its id")
    taken = set(ranks.values())
    for content, id in given.items():
        if not isinstance(content, str) or not content or re.search("[\ud800-\udfff]", content):
            raise LoadError(f"{name}: the special token {content!r} is not text, or is empty")
        where = f"{name}: the special token {quote(content)}"
        if not isinstance(id, int) or isinstance(id, bool) or not 0 <= id < spec.ID_LIMIT:
            raise LoadError(f"{where} needs an id from 0 to 2**32 - 1, not {id!r}")
        if id in taken:
            raise LoadError(f"{where} has the id {id}, which another token has too")
        if content in ranks:
            raise LoadError(f"{where} is already a token, with the rank {ranks[content]}")
        taken.add(id)
    return dict(given)
