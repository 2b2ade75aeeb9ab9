"""One call: texts through a `Tokenizer`, and its encodings as the columns that a model takes."""

import reprlib
from copy import copy
from typing import Any

from tokweb.checkpoint.batch_encoding import BatchEncoding, RowPadding
from tokweb.checkpoint.options import Options
from tokweb.checkpoint.padding import filled, padded_length
from tokweb.checkpoint.templates import Marker
from tokweb.encoding import Encoding
from tokweb.errors import SettingError
from tokweb.interface import arguments
from tokweb.runtime.collector import collector_paused
from tokweb.tokenizer import Tokenizer


def call(
    tok: Tokenizer, text: Any, text_pair: Any, options: Options, pad: Marker | None
) -> BatchEncoding:
    """Encode a text or a batch. `pad` is the token to pad with, if the options ask for padding."""
    is_batch = holds_batch(text, options.is_split_into_words)
    if is_batch:
        items = text if text_pair is None else paired(text, text_pair)
    else:
        items = [(text, text_pair)] if text_pair else [text]
    tok = _configured(tok, options)
    try:
        rows = tok.encode_batch(items, options.is_split_into_words, options.add_special_tokens)
    except TypeError:
        _name_the_wrong_item(items, options.is_split_into_words)
        raise
    padding = _padding(rows, options, pad) if pad else None
    if options.return_overflowing_tokens:
        windows = [[row, *row.overflowing] for row in rows]
        rows = [window for of_text in windows for window in of_text]

    # Without pairs or overflow, rows of one length have the same masks.
    is_uniform = not options.return_overflowing_tokens and set(map(type, items)) == {str}
    with collector_paused():
        columns = _columns(rows, options, is_uniform)
        if padding:
            fillers = {"input_ids": padding.pad_id, "attention_mask": 0, "offset_mapping": (0, 0)}
            columns = filled(columns, "input_ids", padding.length, padding.direction, fillers)
    if options.return_length:
        columns["length"] = list(map(len, columns["input_ids"]))
    if options.return_overflowing_tokens:
        columns["overflow_to_sample_mapping"] = [
            at for at, of_text in enumerate(windows) for _ in of_text
        ]
    elif not (is_batch or options.return_tensors):
        # As in transformers, one text's length stays in a list.
        columns |= {name: column[0] for name, column in columns.items() if name != "length"}
    return BatchEncoding(columns, rows, padding)


def _padding(rows: list[Encoding], options: Options, pad: Marker) -> RowPadding:
    length = padded_length(options.lengths, map(len, rows))
    return RowPadding(length, options.padding_side, pad[1], 0, pad[0])


def _columns(rows: list[Encoding], options: Options, is_uniform: bool) -> dict[str, Any]:
    ids = [row.ids for row in rows]

    def masks(detail: str) -> list[list[int]]:
        if not is_uniform:
            return [getattr(row, detail) for row in rows]
        sizes = list(map(len, ids))
        examples = dict(zip(sizes, rows, strict=True))
        by_size = {size: getattr(row, detail) for size, row in examples.items()}
        return [by_size[size].copy() for size in sizes]

    columns: dict[str, Any] = {"input_ids": ids}
    if options.return_token_type_ids:
        columns["token_type_ids"] = masks("type_ids")
    if options.return_attention_mask:
        columns["attention_mask"] = masks("attention_mask")
    if options.return_special_tokens_mask:
        columns["special_tokens_mask"] = masks("special_tokens_mask")
    if options.return_offsets_mapping:
        columns["offset_mapping"] = [row.offsets for row in rows]
    return columns


def holds_batch(text: Any, is_split_into_words: bool) -> bool:
    """Whether `text` is several texts, and not one string or the words of one."""
    if isinstance(text, str):
        return False
    if not isinstance(text, list | tuple):
        raise SettingError(
            f"the text must be a str or a list of them, not {type(text).__name__}"
            + ("; make a list of it first" if hasattr(text, "__iter__") else "")
        )
    return not is_split_into_words or (bool(text) and isinstance(text[0], list | tuple))


def paired(texts: Any, text_pairs: Any) -> list[tuple[Any, Any]]:
    if not isinstance(text_pairs, list | tuple) or len(text_pairs) != len(texts):
        raise SettingError(
            f"text is a batch of {len(texts)}, so text_pair must be a list of as many texts"
        )
    return list(zip(texts, text_pairs, strict=True))


def _name_the_wrong_item(items: Any, is_split_into_words: bool) -> None:
    """`encode_batch` speaks of its own arguments, and does not say which item it refused."""
    for at, item in enumerate(items):
        try:
            for text in arguments.batch_item(item, is_split_into_words):
                arguments.text(text, is_split_into_words)
        except TypeError:
            wanted = "a list of words" if is_split_into_words else "a str"
            hint = "" if is_split_into_words else "; for words, pass is_split_into_words=True"
            raise TypeError(
                f"item {at} is {reprlib.repr(item)}, but must be {wanted} or a pair of them{hint}"
            ) from None


def _configured(tok: Tokenizer, options: Options) -> Tokenizer:
    """A copy with this call's settings, so that threads can share the original."""
    # This runs on every call, and a plain copy is quicker where there is nothing to turn off.
    has_limits = tok.truncation or tok.padding
    tok = tok.with_spec(truncation=None, padding=None) if has_limits else copy(tok)
    lengths = options.lengths
    tok.encode_special_tokens = options.split_special_tokens
    if lengths.truncation and lengths.max_length is not None:
        tok.enable_truncation(
            lengths.max_length, options.stride, lengths.truncation, options.truncation_side
        )
    return tok
