"""Filling rows that are already encoded: those of a call, or those that `pad` is given."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tokweb.checkpoint.batch_encoding import as_lists
from tokweb.checkpoint.options import Lengths
from tokweb.errors import SettingError
from tokweb.interface import arguments
from tokweb.spec import Side

Examples = Mapping[str, Any] | Sequence[Mapping[str, Any]]

_MASK = "attention_mask"


def columns_of(examples: Examples, ids_name: str) -> tuple[dict[str, Any], str | None]:
    """The examples as columns of plain lists, and `np` or `pt` if their ids were tensors."""
    if not isinstance(examples, Mapping):
        names = examples[0] if len(examples) else [ids_name]
        examples = {name: [example[name] for example in examples] for name in names}
    if ids_name not in examples:
        raise SettingError(f"pad needs {ids_name}, but was given only {', '.join(examples)}")
    ids = examples[ids_name]
    sample = ids[0] if isinstance(ids, list | tuple) and ids else ids
    tensor_type = {"numpy": "np", "torch": "pt"}.get(type(sample).__module__.partition(".")[0])
    return {name: as_lists(column) for name, column in examples.items()}, tensor_type


def pad_columns(
    columns: dict[str, Any],
    lengths: Lengths,
    side: Side,
    *,
    ids_name: str,
    pad_id: int | None,
    with_mask: bool,
) -> dict[str, Any]:
    """Pad one example or a batch. Other columns, such as labels, stay as they are."""
    ids = columns[ids_name]
    if not ids:
        return {**columns, _MASK: []} if with_mask else columns
    is_batch = isinstance(ids[0], list)
    batch = dict(columns) if is_batch else {name: [value] for name, value in columns.items()}
    sizes = list(map(len, batch[ids_name]))
    for name, column in batch.items():
        if len(column) != len(sizes):
            raise SettingError(f"{name} has {len(column)} rows, but {ids_name} has {len(sizes)}")

    fillers = {ids_name: pad_id}
    if with_mask:
        masks = batch.setdefault(_MASK, [[1] * size for size in sizes])
        # A mask with more dimensions is the model's own, and has been given its size already.
        if not (masks[0] and isinstance(masks[0][0], list)):
            fillers[_MASK] = 0
    if lengths.padding:
        batch = filled(batch, ids_name, padded_length(lengths, sizes), side, fillers)
    return batch if is_batch else {name: column[0] for name, column in batch.items()}


def padded_length(lengths: Lengths, sizes: Iterable[int]) -> int:
    """The length that rows of these sizes are filled up to."""
    length = max(sizes, default=0) if lengths.padding == "longest" else lengths.max_length or 0
    length += -length % (lengths.pad_to_multiple_of or 1)
    return arguments.count("the length to pad to", length)


def filled(
    batch: dict[str, Any], ids_name: str, length: int, side: Side, fillers: Mapping[str, Any]
) -> dict[str, Any]:
    """`batch` with its rows filled up to `length`, in each column that has a filler."""
    fillers = {"token_type_ids": 0, "special_tokens_mask": 1, **fillers}
    missing = [length - len(row) for row in batch[ids_name]]
    padded = {}
    for name in fillers.keys() & batch.keys():
        filler, rows = [fillers[name]], zip(batch[name], missing, strict=True)
        padded[name] = [
            row + filler * n if side == "right" else filler * n + row for row, n in rows
        ]
    return batch | padded
