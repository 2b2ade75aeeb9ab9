"""A JSON file that is one object around its rows, such as `{"version": 2, "data": [...]}`."""

from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import count
from typing import Any, NamedTuple, TextIO

from tokweb.data.errors import DataError
from tokweb.data.readers.json_array import Window
from tokweb.data.readers.records import Record, checked
from tokweb.results.words import quoted
from tokweb.rows import BadRow, can_read, is_read, listed

_NO_ITEM = object()


class Outside(NamedTuple):
    """What a file's start shows of an object that may be a wrapper."""

    keys: list[str]
    first_items: dict[str, Any]
    """The first item of each list among its values."""
    is_closed: bool


def look_at(head: str, field: str | None) -> Outside | None:
    """The file's first value, unless that is a row: it has a field to read, or others follow."""
    window = Window(head, StringIO())
    if window.next_sign() != "{":
        return None
    keys, first_items = [], {}
    with suppress(BadRow):  # The head may stop anywhere.
        for key in _keys(window):
            if is_read(key, field):
                return None
            keys.append(key)
            if window.next_sign() == "[":
                first_items[key] = window.first_item(_NO_ITEM)
            window.take_value()
        return None if window.next_sign() else Outside(keys, first_items, True)
    return Outside(keys, first_items, False)


def key_of_rows(outside: Outside, name: str, field: str | None) -> str | None:
    """The key whose list holds the rows, if there is one."""
    lists = {key: item for key, item in outside.first_items.items() if not _is_message(item)}
    found = (
        [key for key, item in lists.items() if _is_row(item, field)]
        or [key for key, item in lists.items() if isinstance(item, dict)]
        or [key for key in lists if outside.keys == [key]]
    )
    if len(found) > 1:
        raise DataError(
            f"{name} holds {len(found)} lists of rows, {listed(found)}: save each as a "
            "file of its own"
        )
    return found[0] if found else None


def read_wrapped(head: str, rest: TextIO, key: str, field: str | None) -> Iterator[Record]:
    """Rows are numbered by their place. Raises `BadRow` where the rest cannot be read."""
    window = Window(head, rest)
    numbers = count(1)
    for found in _keys(window):
        is_list = window.next_sign() == "["
        if found == key and is_list:
            window.at += 1
            while window.next_sign() != "]":
                yield checked(next(numbers), *window.take_value())
            window.at += 1
        elif is_read(found, field):
            raise BadRow(f"beside the rows in {quoted(key)} stands a row's field, {quoted(found)}")
        elif is_list and _is_row(window.first_item(_NO_ITEM), field):
            raise BadRow(f"{quoted(found)} is a second list of rows, after {quoted(key)}")
        else:
            window.take_value()
    if window.next_sign():
        raise BadRow(f"the file goes on after the object that holds the rows in {quoted(key)}")


def _keys(window: Window) -> Iterator[str]:
    """The keys of the object that comes next. The caller takes the value after each."""
    window.next_sign()
    window.at += 1
    while window.next_sign() != "}":
        key, _ = window.take_value()
        if not isinstance(key, str) or window.next_sign() != ":":
            raise BadRow("the object around the rows is not JSON")
        window.at += 1
        window.next_sign()
        yield key
    window.at += 1


def _is_message(item: Any) -> bool:
    return isinstance(item, dict) and ("role" in item or "from" in item)


def _is_row(item: Any, field: str | None) -> bool:
    return isinstance(item, dict) and can_read(item, field)
