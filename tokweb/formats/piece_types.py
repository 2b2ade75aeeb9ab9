"""The kinds of vocabulary entry. SentencePiece numbered them, and GGUF kept its numbers."""

from enum import IntEnum


class PieceType(IntEnum):
    NORMAL = 1
    UNKNOWN = 2
    CONTROL = 3
    USER_DEFINED = 4
    UNUSED = 5
    BYTE = 6
