"""The Protocol Buffers wire format: just enough to walk one message."""

from collections.abc import Iterator

from tokweb.errors import LoadError

VARINT, FIXED64, BYTES, FIXED32 = 0, 1, 2, 5
_FIXED_SIZES = {FIXED64: 8, FIXED32: 4}
_VARINT_BITS = 70


def fields(data: bytes, where: str) -> Iterator[tuple[int, int, int | bytes]]:
    """Each field's number, wire type and value: an int for a varint, otherwise its bytes."""
    position, end = 0, len(data)
    while position < end:
        start = position
        tag, position = _varint(data, position, where)
        number, wire_type = tag >> 3, tag & 7
        if not number or wire_type not in (VARINT, BYTES, FIXED32, FIXED64):
            raise LoadError(f"{where} is damaged: no protobuf field starts at its byte {start:,}")
        if wire_type == VARINT:
            value, position = _varint(data, position, where)
            yield number, wire_type, value
            continue
        if wire_type == BYTES:
            size, position = _varint(data, position, where)
        else:
            size = _FIXED_SIZES[wire_type]
        if size > end - position:
            raise LoadError(
                f"{where} is cut off or damaged: the field at its byte {start:,} claims "
                f"{size:,} bytes, and {end - position:,} are left"
            )
        yield number, wire_type, data[position : position + size]
        position += size


def _varint(data: bytes, position: int, where: str) -> tuple[int, int]:
    value = shift = 0
    while position < len(data):
        byte = data[position]
        position += 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value, position
        shift += 7
        if shift == _VARINT_BITS:
            raise LoadError(f"{where} is damaged: the number at its byte {position:,} has no end")
    raise LoadError(f"{where} is cut off: it ends in the middle of a field")
