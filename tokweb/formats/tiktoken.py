"""tiktoken's rank files: on each line, a token's bytes in base64 and its rank."""

import re
from binascii import a2b_base64
from codecs import charmap_decode
from collections.abc import Mapping, Sequence

from tokweb import spec
from tokweb.errors import LoadError
from tokweb.formats import split_patterns
from tokweb.formats.configs import Configs
from tokweb.formats.node import quote
from tokweb.formats.published_ranks import BY_DIGEST, END_OF_TEXT, Published
from tokweb.pipeline.byte_alphabet import ALPHABET, token_bytes
from tokweb.unicode.patterns import RULES

UTF8_BYTES = frozenset(range(0xF5)) - {0xC0, 0xC1}
"""The bytes that text can have."""

_BOM = b"\xef\xbb\xbf"
_LINE = rb"(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?+(?<=[^ \t\r\n])[ \t]+\d+"
# Two lines, because one alone could be a merge or a word with its count.
_OPENING = re.compile(rb"\s*+(?:%s[ \t]*[\r\n]\s*+){2}" % _LINE)
# How Whisper writes its last token, which is empty.
_EMPTY = b"="


def looks_like(data: bytes) -> bool:
    """Whether a file that starts so is a rank file."""
    return _OPENING.match(data, len(_BOM) if data.startswith(_BOM) else 0) is not None


def read(
    data: bytes,
    name: str,
    *,
    split: str | Sequence[str] | None = None,
    special_tokens: Mapping[str, int] | None = None,
    configs: Configs | None = None,
) -> spec.Spec:
    """`split` and `special_tokens` replace those of a published file."""
    ranks, published = read_ranks(data, name)
    if published and published.of_a_model and split is not None:
        # Whoever splits a model's ranks in their own way is making another tokenizer of them.
        published = None
    if split is not None:
        stages = split_patterns.stages(split, name)
    elif published:
        stages = (spec.Split(spec.Pattern(published.pattern)),)
    else:
        raise LoadError(
            f"{name} has {len(ranks):,} ranks and is not a rank file that tokweb knows, or not "
            "all of one. Ranks do not say how to split text",
            remedy="split",
            details={"rules": ", ".join(RULES)},
        )
    flagged: dict[str, spec.Added] = {}
    if published and special_tokens is None:
        special_tokens, flagged = _usual_tokens(published, ranks, configs or Configs({}))
    special = _checked_special_tokens(special_tokens, ranks, name)
    roles = {"eos": END_OF_TEXT, **(published.roles if published else {})}
    return spec.Spec(
        model(ranks, special, name),
        added_tokens=tuple(flagged.get(text, spec.Added(text, special=True)) for text in special),
        normalizers=published.normalizers if published else (),
        pre_tokenizers=(*stages, spec.ByteLevel(use_regex=False)),
        decoders=(spec.ByteLevelDecoder(added_tokens_as_written=True),),
        roles={role: token for role, token in roles.items() if token in special},
        provenance=spec.Provenance(
            format=f"tiktoken {published.name}" if published else "tiktoken", files=(name,)
        ),
    )


def model(ranks: dict[str, int], special: Mapping[str, int], name: str) -> spec.ScoredBpe:
    """tiktoken's BPE over tokens in the byte alphabet: the lowest id merges first."""
    for byte, spelling in enumerate(ALPHABET):
        if spelling not in ranks and byte in UTF8_BYTES:
            raise LoadError(
                f"{name} has no rank for the byte 0x{byte:02X}, so it cannot encode every text"
            )
    scores = {token: float(-rank) for token, rank in ranks.items() if token}
    return spec.ScoredBpe({**ranks, **special}, scores, ignore_merges=True)


def _usual_tokens(
    published: Published, ranks: Mapping[str, int], configs: Configs
) -> tuple[Mapping[str, int], dict[str, spec.Added]]:
    """The ids of the tokens after the ranks, and each token that a config describes."""
    usual = published.special_tokens()
    if not published.of_a_model:
        return usual, {}
    known = [spec.Added(text, special=True) for text in usual]
    known += [*configs.role_tokens.values(), *configs.additional_special_tokens()]
    listed = {
        id: token
        for id, token in configs.added_tokens(known).items()
        if ranks.get(token.content) != id
    }
    described = {token.content: token for token in listed.values()}
    # A config may list only some of the tokens. The others keep their usual ids, if those are free.
    ids = {text: id for text, id in usual.items() if id not in listed and text not in described}
    ids |= {token.content: id for id, token in listed.items()}
    return dict(sorted(ids.items(), key=lambda entry: entry[1])), described


def read_ranks(data: bytes, name: str) -> tuple[dict[str, int], Published | None]:
    """The ranks, and the published file that they are, whatever its line ends, spacing or order."""
    from hashlib import sha256

    ranks: dict[str, int] = {}
    lines: dict[int, bytes] = {}
    for number, line in enumerate(data.removeprefix(_BOM).splitlines(), 1):
        if not (fields := line.split()):
            continue
        try:
            encoded, digits = fields
            content = b"" if encoded == _EMPTY else a2b_base64(encoded, strict_mode=True)
            token = charmap_decode(content, "strict", ALPHABET)[0]
            rank = int(digits)
            if not digits.isdigit():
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
    digest = sha256(b"".join(map(lines.__getitem__, sorted(lines)))).hexdigest()
    return ranks, BY_DIGEST.get(digest)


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
