"""Cutting one text or a pair down to a length."""

from tokweb import spec
from tokweb.errors import EncodeError
from tokweb.pipeline.rows import Row, TextRun


def truncate(sizes: list[int], options: spec.Truncation | None, reserved: int) -> list[Row]:
    """A row for each text of `sizes` tokens, leaving room for `reserved` template tokens."""
    # A length below the template's own wraps around in the reference, and so cuts nothing.
    if options is None or not 0 <= options.max_length - reserved < sum(sizes):
        return [Row((TextRun(source, 0, size, source),)) for source, size in enumerate(sizes)]
    kept = _shares(sizes, options.max_length - reserved, options.strategy)
    return [_windows(source, size, kept[source], options) for source, size in enumerate(sizes)]


def _shares(sizes: list[int], budget: int, strategy: spec.Strategy) -> list[int]:
    if budget == 0:
        return [0] * len(sizes)
    if strategy == "longest_first":
        if len(sizes) == 1:
            return [budget]
        shorter = min(*sizes, budget // 2)
        return [shorter, budget - shorter] if sizes[0] <= sizes[1] else [budget - shorter, shorter]
    target = 0 if strategy == "only_first" else 1
    if target == len(sizes):
        raise EncodeError("the text is too long, and truncation `only_second` has no second text")
    kept = list(sizes)
    kept[target] -= sum(sizes) - budget
    if kept[target] <= 0:
        raise EncodeError(
            f"truncation `{strategy}` would have to cut {sum(sizes) - budget} tokens from a text "
            f"of {sizes[target]}: raise max_length, or use `longest_first`"
        )
    return kept


def _windows(source: int, size: int, width: int, options: spec.Truncation) -> Row:
    def window(start: int, stop: int) -> Row:
        return Row((TextRun(source, start, stop, source),))

    if width >= size:
        return window(0, size)
    if width == 0:
        return window(0, 0)._replace(overflow=lambda: [window(0, size)])
    if options.stride >= width:
        raise EncodeError(
            f"the stride ({options.stride}) must be below the {width} tokens that max_length "
            "leaves for this text"
        )

    def at(distance: int) -> Row:
        stop = min(distance + width, size)
        if options.direction == "left":
            return window(size - stop, size - distance)
        return window(distance, stop)

    step = width - options.stride
    return at(0)._replace(overflow=lambda: list(map(at, range(step, size - options.stride, step))))
