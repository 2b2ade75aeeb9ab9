"""Tokenizers from plain lists. A token's id is its position.

`unk_token`, `pad_token`, `cls_token` and `sep_token` default to BERT's names, if the vocabulary
has them. Naming a token that it lacks is an error, and None means there is none. With no unknown
token, text that the vocabulary cannot spell is an error too.

>>> whitespace(["[UNK]", "hello", "world"]).encode("Hello there world").ids
[1, 0, 2]
"""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from enum import Enum

from tokweb import spec
from tokweb.errors import SettingError
from tokweb.formats.merges import link
from tokweb.formats.node import quote
from tokweb.tokenizer import Tokenizer

__all__ = ["bpe", "characters", "whitespace", "wordpiece"]


class _Default(Enum):
    BERT = "BERT's name, if the vocabulary has it"

    def __repr__(self) -> str:
        return f"<{self.value}>"


_Name = str | _Default | None


def whitespace(
    vocab: Iterable[str],
    *,
    unk_token: _Name = _Default.BERT,
    pad_token: _Name = _Default.BERT,
    lowercase: bool = True,
) -> Tokenizer:
    """One token for each run of text between whitespace. Decoding joins them with spaces."""
    ids = _numbered(vocab)
    roles = _roles(ids, unk=unk_token, pad=pad_token)
    model = spec.WordLevel(ids, _unknown(ids, roles))
    return _finish(spec.Spec(model, pre_tokenizers=(spec.WhitespaceSplit(),)), roles, lowercase)


def characters(
    vocab: Iterable[str],
    *,
    unk_token: _Name = _Default.BERT,
    pad_token: _Name = _Default.BERT,
    lowercase: bool = False,
) -> Tokenizer:
    """One token for each grapheme, so `e` with an accent or a flag is one character."""
    ids = _numbered(vocab)
    roles = _roles(ids, unk=unk_token, pad=pad_token)
    model = spec.WordLevel(ids, _unknown(ids, roles))
    parts = spec.Spec(model, pre_tokenizers=(spec.Graphemes(),), decoders=())
    return _finish(parts, roles, lowercase)


def wordpiece(
    vocab: Iterable[str],
    *,
    unk_token: _Name = _Default.BERT,
    pad_token: _Name = _Default.BERT,
    cls_token: _Name = _Default.BERT,
    sep_token: _Name = _Default.BERT,
    lowercase: bool = True,
) -> Tokenizer:
    """Longest matches within each run between whitespace; `##` marks a piece that continues."""
    ids = _numbered(vocab)
    roles = _roles(ids, unk=unk_token, pad=pad_token, cls=cls_token, sep=sep_token)
    parts = spec.Spec(
        spec.WordPiece(ids, _unknown(ids, roles)),
        pre_tokenizers=(spec.WhitespaceSplit(),),
        post_processors=_markers(ids, roles),
        decoders=(spec.WordPieceDecoder(cleanup=False),),
    )
    return _finish(parts, roles, lowercase)


def bpe(
    vocab: Iterable[str],
    merges: Iterable[Iterable[str] | str],
    *,
    unk_token: _Name = _Default.BERT,
    pad_token: _Name = _Default.BERT,
    lowercase: bool = False,
) -> Tokenizer:
    """BPE over the whole text as one word, starting from graphemes.

    `merges` are pairs, or strings like `"a b"`; the earliest is applied first.
    """
    ids = _numbered(vocab)
    roles = _roles(ids, unk=unk_token, pad=pad_token)
    pairs = [_pair(rank, merge) for rank, merge in enumerate(_in_order("merges", merges))]
    linked = link(ids, [left for left, _ in pairs], [right for _, right in pairs], where="merges")
    model = spec.Bpe(ids, linked, _unknown(ids, roles), start_from_graphemes=True)
    return _finish(spec.Spec(model, decoders=()), roles, lowercase)


def _in_order(name: str, items: Iterable[object]) -> Iterable[object]:
    if isinstance(items, str | bytes | Mapping) or (
        isinstance(items, Set) and not isinstance(items, type({}.keys()))
    ):
        raise TypeError(f"{name} must be a list, since position counts, not {type(items).__name__}")
    return items


def _numbered(vocab: Iterable[str]) -> dict[str, int]:
    ids: dict[str, int] = {}
    for position, token in enumerate(_in_order("vocab", vocab)):
        if not isinstance(token, str):
            raise TypeError(f"vocab[{position}] must be a str, not {type(token).__name__}")
        if token in ids:
            raise SettingError(f"vocab has {quote(token)} twice, at {ids[token]} and {position}")
        if not token.isascii() and any("\ud800" <= char <= "\udfff" for char in token):
            raise SettingError(
                f"vocab[{position}] holds a lone surrogate, which is not a character"
            )
        ids[str(token)] = position
    return ids


def _pair(rank: int, merge: object) -> tuple[str, str]:
    if isinstance(merge, str):
        merge = merge.split(" ")
    sides = list(merge) if isinstance(merge, Iterable) else []
    if len(sides) != 2 or not all(isinstance(side, str) for side in sides):
        raise SettingError(f'merges[{rank}] must be two tokens, like ("a", "b") or "a b"')
    return sides[0], sides[1]


def _roles(ids: Mapping[str, int], **names: _Name) -> dict[str, str]:
    roles = {}
    for role, name in names.items():
        token = f"[{role.upper()}]" if name is _Default.BERT else name
        if token in ids:
            roles[role] = str(token)
        elif name is not None and name is not _Default.BERT:
            raise SettingError(f"{role}_token {quote(str(name))} is not in the vocabulary")
    return roles


def _unknown(ids: Mapping[str, int], roles: Mapping[str, str]) -> str:
    """With no unknown token, a name outside the vocabulary makes the model raise, never skip."""
    absent = "[UNK]"
    while absent in ids:
        absent += " (turned off by unk_token=None)"
    return roles.get("unk", absent)


def _markers(ids: Mapping[str, int], roles: Mapping[str, str]) -> tuple[spec.Template] | None:
    def slot(role: str, type_id: int) -> tuple[spec.TextSlot | spec.TokenSlot, ...]:
        token = roles.get(role)
        return () if token is None else (spec.TokenSlot(token, (ids[token],), (token,), type_id),)

    if "cls" not in roles and "sep" not in roles:
        return None
    single = (*slot("cls", 0), spec.TextSlot(0), *slot("sep", 0))
    return (spec.Template(single, (*single, spec.TextSlot(1, 1), *slot("sep", 1))),)


def _finish(parts: spec.Spec, roles: dict[str, str], lowercase: bool) -> Tokenizer:
    # Decoding drops special tokens, so the unknown token is never made one.
    dropped = dict.fromkeys(token for token in roles.values() if token != roles.get("unk"))
    added = tuple(spec.Added(token, special=True) for token in dropped)
    return Tokenizer(replace(parts, added_tokens=added, roles=roles, lowercase=bool(lowercase)))
