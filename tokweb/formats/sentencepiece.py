"""SentencePiece `.model` files: Unigram, BPE, word and char."""

import math
import re
import struct
from collections import Counter
from dataclasses import dataclass, replace

from tokweb import spec
from tokweb.errors import LoadError
from tokweb.formats import merge_order, protobuf
from tokweb.formats.node import quote
from tokweb.formats.piece_types import PieceType
from tokweb.pipeline.models.unigram import UNKNOWN_PENALTY
from tokweb.pipeline.sentencepiece import BYTE_PIECES, MARKER
from tokweb.unicode.charsmap import Charsmap

# Field numbers of sentencepiece_model.proto.
_PIECES, _TRAINER, _NORMALIZER, _DENORMALIZER = 1, 2, 3, 5
_TEXT, _SCORE, _TYPE = 1, 2, 3
_MODEL_TYPE, _WHITESPACE_AS_SUFFIX, _BYTE_FALLBACK, _UNK_SURFACE = 3, 24, 35, 44
_CHARSMAP, _ADD_DUMMY_PREFIX, _REMOVE_EXTRA_WHITESPACES, _ESCAPE_WHITESPACES = 2, 3, 4, 5
_ROLE_FIELDS = {"bos": (46, "<s>"), "eos": (47, "</s>"), "pad": (48, "<pad>")}

_UNIGRAM, _BPE, _WORD, _CHAR = 1, 2, 3, 4
_FLOAT = struct.Struct("<f")
_SMALLEST_FLOAT = 2.0**-149
_NORMAL_TYPE_FIELD = bytes([_TYPE << 3, PieceType.NORMAL])
_SCORE_TAG = _SCORE << 3 | protobuf.FIXED32
_TEXT_TAG = _TEXT << 3 | protobuf.BYTES
# The first piece: its tag and length, its text's tag and length, then a score or type tag.
_OPENING = re.compile(rb"\n[\x03-\x7f]\n[\x01-\x7d][^\x15\x18]{1,125}[\x15\x18]")


def looks_like(data: bytes) -> bool:
    """Whether a file that starts so is a SentencePiece model."""
    return _OPENING.match(data) is not None


class _Message:
    """The last value of each field, which is the one that counts."""

    def __init__(self, data: bytes, where: str) -> None:
        self.where = where
        self._values = {
            (number, wire_type): value for number, wire_type, value in protobuf.fields(data, where)
        }

    def number(self, field: int, default: int) -> int:
        value = self._values.get((field, protobuf.VARINT))
        return value if isinstance(value, int) else default

    def flag(self, field: int, default: bool) -> bool:
        return bool(self.number(field, default))

    def data(self, field: int, wire_type: int = protobuf.BYTES, default: bytes = b"") -> bytes:
        value = self._values.get((field, wire_type))
        return value if isinstance(value, bytes) else default

    def text(self, field: int, default: str) -> str:
        try:
            return self.data(field, default=default.encode()).decode()
        except UnicodeDecodeError:
            raise LoadError(f"{self.where} is damaged: field {field} is not UTF-8") from None


@dataclass(frozen=True, slots=True)
class _Pieces:
    texts: list[str]
    scores: list[float]
    unusual: dict[int, PieceType]
    """The type of each piece that is not a normal one."""

    def of_type(self, *wanted: PieceType) -> dict[str, int]:
        return {self.texts[index]: index for index, kind in self.unusual.items() if kind in wanted}

    def ids(self) -> dict[str, int]:
        return dict(zip(self.texts, range(len(self.texts)), strict=True))

    def unmatched_ids(self) -> frozenset[int]:
        """The pieces that typed text never spells."""
        return frozenset(self.unusual).difference(self.of_type(PieceType.USER_DEFINED).values())

    def normal(self) -> dict[str, float]:
        scores = dict(zip(self.texts, self.scores, strict=True))
        for index in self.unusual:
            del scores[self.texts[index]]
        return scores


def read(data: bytes, name: str) -> spec.Spec:
    """As in the library, no bos or eos is added, and typed text never becomes a control token."""
    sections: dict[int, list[bytes]] = {}
    for number, wire_type, value in protobuf.fields(data, name):
        if wire_type == protobuf.BYTES and isinstance(value, bytes):
            sections.setdefault(number, []).append(value)
    if _TRAINER not in sections or _NORMALIZER not in sections:
        # They come last, and a file cut between two pieces is otherwise well formed.
        raise LoadError(f"{name} is cut off: the model's settings, after its pieces, are missing")

    def section(number: int, label: str) -> _Message:
        return _Message(b"".join(sections.get(number, ())), f"{name}: {label}")

    trainer = section(_TRAINER, "trainer_spec")
    byte_fallback = trainer.flag(_BYTE_FALLBACK, False)
    pieces = _read_pieces(sections.get(_PIECES, []), name)
    _check_pieces(pieces, byte_fallback, name)
    user_defined = tuple(pieces.of_type(PieceType.USER_DEFINED))
    controls = pieces.of_type(PieceType.CONTROL)
    unk_token = next(iter(pieces.of_type(PieceType.UNKNOWN)), None)
    added = [spec.Added(text, special=True, matches_text=False) for text in controls]

    model: spec.Model
    model_type = trainer.number(_MODEL_TYPE, _UNIGRAM)
    if model_type == _UNIGRAM:
        model = _unigram(pieces, byte_fallback, name)
    elif model_type == _WORD:
        # Even a user-defined symbol is a token only where it is a whole word.
        unmatched = pieces.unmatched_ids()
        model = spec.WordLevel(pieces.ids(), unk_token or "", MARKER, byte_fallback, unmatched)
    elif model_type in (_BPE, _CHAR):
        if model_type == _BPE:
            model = _bpe(pieces, unk_token, byte_fallback, name)
        else:
            model = _characters(pieces, unk_token, byte_fallback)
        added += [spec.Added(text, normalized=True) for text in user_defined]
    else:
        raise LoadError(
            f"{name} is a SentencePiece model of type {model_type}, which tokweb does not know"
        )

    normalizer = replace(
        _normalizer(section(_NORMALIZER, "normalizer_spec")),
        whitespace_as_suffix=trainer.flag(_WHITESPACE_AS_SUFFIX, False),
        protected=user_defined,
    )
    denormalizer = _normalizer(section(_DENORMALIZER, "denormalizer_spec"))
    decoder = spec.SentencePieceDecoder(
        unk_token=unk_token,
        unk_surface=trainer.text(_UNK_SURFACE, " ⁇ "),
        add_dummy_prefix=normalizer.add_dummy_prefix,
        remove_extra_whitespaces=normalizer.remove_extra_whitespaces,
        whitespace_as_suffix=normalizer.whitespace_as_suffix,
        byte_fallback=byte_fallback,
        denormalizer=denormalizer if denormalizer.charsmap else None,
    )
    roles = {
        role: text
        for role, (field, default) in _ROLE_FIELDS.items()
        if (text := trainer.text(field, default) or default) in controls
    }
    return spec.Spec(
        model=model,
        added_tokens=tuple(added),
        normalizers=(normalizer,),
        decoders=(decoder,),
        roles=roles if unk_token is None else {**roles, "unk": unk_token},
        normalize_added_tokens=False,
        provenance=spec.Provenance(format="SentencePiece", files=(name,)),
    )


def _read_pieces(messages: list[bytes], name: str) -> _Pieces:
    pieces = _Pieces([], [], {})
    for index, data in enumerate(messages):
        # Nearly every piece is a short text and a score, so that layout skips the general walk.
        end = 2 + data[1] if len(data) > 7 and data[0] == _TEXT_TAG and data[1] < 0x80 else 0
        if (
            0 < end <= len(data) - 5
            and data[end] == _SCORE_TAG
            and data[end + 5 :] in (b"", _NORMAL_TYPE_FIELD)
        ):
            text, score = data[2:end], data[end + 1 : end + 5]
        else:
            piece = _Message(data, f"{name}: pieces[{index}]")
            text, score = piece.data(_TEXT), piece.data(_SCORE, protobuf.FIXED32, bytes(4))
            kind = piece.number(_TYPE, PieceType.NORMAL)
            if kind not in list(PieceType):
                raise LoadError(f"{piece.where} has the unknown type {kind}")
            if kind != PieceType.NORMAL:
                pieces.unusual[index] = PieceType(kind)
        try:
            pieces.texts.append(text.decode())
        except UnicodeDecodeError:
            raise LoadError(f"{name}: pieces[{index}] is not UTF-8") from None
        pieces.scores.extend(_FLOAT.unpack(score))
    return pieces


def _check_pieces(pieces: _Pieces, byte_fallback: bool, name: str) -> None:
    distinct = set(pieces.texts)
    if "" in distinct:
        raise LoadError(f"{name}: pieces[{pieces.texts.index('')}] is empty")
    if len(distinct) < len(pieces.texts):
        ((text, times),) = Counter(pieces.texts).most_common(1)
        raise LoadError(f"{name}: the piece {quote(text)} is defined {times} times")
    if not all(map(math.isfinite, pieces.scores)):
        index = list(map(math.isfinite, pieces.scores)).index(False)
        raise LoadError(f"{name}: pieces[{index}] has the score {pieces.scores[index]}")
    unknowns = len(pieces.of_type(PieceType.UNKNOWN))
    if unknowns > 1 or not (unknowns or byte_fallback):
        raise LoadError(f"{name} has {unknowns} pieces of type unknown, and needs exactly one")
    byte_pieces = pieces.of_type(PieceType.BYTE)
    if byte_fallback and byte_pieces.keys() != BYTE_PIECES.keys():
        raise LoadError(f"{name} has byte_fallback, but its byte pieces are not <0x00> to <0xFF>")
    if byte_pieces and not byte_fallback:
        raise LoadError(f"{name} has byte pieces, but byte_fallback is off")


def _unigram(pieces: _Pieces, byte_fallback: bool, name: str) -> spec.Unigram:
    unk_id = next(iter(pieces.of_type(PieceType.UNKNOWN).values()), None)
    if unk_id is None:
        raise LoadError(f"{name} is a Unigram model with no unknown piece, which is not supported")
    scores = list(pieces.scores)
    user_defined = pieces.of_type(PieceType.USER_DEFINED)
    for text, index in user_defined.items():
        # They compete like any piece, with a bonus in place of their stored score.
        scores[index] = _single(0.1 * (len(text.encode()) - 1))
    return spec.Unigram(
        pieces.texts,
        scores,
        unk_id=unk_id,
        byte_fallback=byte_fallback,
        unmatched_ids=pieces.unmatched_ids(),
        unk_score=_single(min(pieces.normal().values(), default=0.0) - UNKNOWN_PENALTY),
        single_precision=True,
    )


def _bpe(pieces: _Pieces, unk_token: str | None, byte_fallback: bool, name: str) -> spec.ScoredBpe:
    scores = pieces.normal()
    zeros = {text: math.copysign(1, score) for text, score in scores.items() if score == 0}
    if len(set(zeros.values())) == 2:
        # The reference compares bits, so 0.0 beats the -0.0 that training gives the first merge.
        scores.update({text: -_SMALLEST_FLOAT for text, sign in zeros.items() if sign < 0})
    if unused := pieces.of_type(PieceType.UNUSED):
        for text in merge_order.splits(unused, scores):
            raise LoadError(
                f"{name}: the unused piece {quote(text)} can be reached by merging, and a BPE "
                "model with a restricted vocabulary is not supported: load the unrestricted one"
            )
    return spec.ScoredBpe(
        pieces.ids(), scores, unk_token, fuse_unk=True, byte_fallback=byte_fallback
    )


def _characters(pieces: _Pieces, unk_token: str | None, byte_fallback: bool) -> spec.ScoredBpe:
    """A token for each character: a BPE in which nothing merges."""
    unmatched = pieces.unmatched_ids()
    single = {
        text: 0.0 for text, id in pieces.ids().items() if len(text) == 1 and id not in unmatched
    }
    return spec.ScoredBpe(
        pieces.ids(), single, unk_token, fuse_unk=True, byte_fallback=byte_fallback
    )


def _normalizer(message: _Message) -> spec.SentencePieceNormalizer:
    charsmap = message.data(_CHARSMAP)
    if charsmap:
        try:
            Charsmap(charsmap)
        except LoadError as error:
            raise error.prefixed(message.where) from None
    return spec.SentencePieceNormalizer(
        charsmap,
        add_dummy_prefix=message.flag(_ADD_DUMMY_PREFIX, True),
        remove_extra_whitespaces=message.flag(_REMOVE_EXTRA_WHITESPACES, True),
        escape_whitespaces=message.flag(_ESCAPE_WHITESPACES, True),
    )


def _single(value: float) -> float:
    return float(_FLOAT.unpack(_FLOAT.pack(value))[0])
