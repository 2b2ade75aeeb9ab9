"""A report in words and tables, which the terminal, the notebook and the page all show."""

from collections.abc import Callable, Mapping, Sequence

from tokweb.checks.options import LongRows
from tokweb.checks.table import CHECKS
from tokweb.data.audit.counts import Counts
from tokweb.data.audit.lengths import BATCH_SIZE, PERCENTILES, Bin, Lengths
from tokweb.results import Example, Finding
from tokweb.results.words import counted, escaped

Table = list[list[str]]
"""Rows of cells, the first of which is the header."""

_BAR_WIDTH = 40
_LISTED_SCRIPTS = 8
_PRINTED_EXAMPLES = 3
# A tokenizer that loses text makes fewer tokens of it.
_LOSSES = ("unknown tokens", "content dropped", "template error")


def share(part: float, whole: float) -> str:
    """A percentage that never shows some as none, or most as all."""
    text = f"{part / whole:.1%}" if whole else "0.0%"
    if 0 < part < whole:
        return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)
    return text


def headline(report: Counts) -> str:
    """The rows, the tokens and the trained tokens."""
    trained = f"{report.trained_tokens:,} trained ({share(report.trained_tokens, report.tokens)})"
    return f"{counted(report.rows, 'row')}, {counted(report.tokens, 'token')}, {trained}"


def scope(report: Counts) -> list[str]:
    """How the rows were read, and what the counts leave out."""
    shapes = sorted(report.shapes.items(), key=lambda item: (-item[1], item[0]))
    read = ", ".join(f"{name} ({counted(rows, 'row')})" for name, rows in shapes)
    found = [f"Read from {read}."] if shapes else []
    if unreadable := report.count_of("unreadable row"):
        found.append(f"The counts leave out {counted(unreadable, 'unreadable row')}.")
    if unencoded := report.rows - report.lengths.rows:
        found.append(f"The tokens leave out {counted(unencoded, 'row')} that cannot be encoded.")
    if report.rows_without_mask:
        found.append(
            f"The trained tokens leave out {counted(report.rows_without_mask, 'row')} whose "
            "trained part cannot be told from the template."
        )
    if report.count_of("too long"):
        found.append("The tokens are counted before the maximum length, and the trained after it.")
    return found


def output_sentence(report: Counts, verb: str = "prepare would write") -> str:
    """The rows that are written and those that are rejected, with what the file then holds."""
    output = report.output
    held = [counted(output.tokens, "token"), f"{output.trained_tokens:,} trained"]
    if output.sequences != output.written:
        held.insert(0, counted(output.sequences, "sequence"))
    if output.packs and report.max_length:
        fullness = share(output.tokens, output.packs * report.max_length)
        held.append(f"in {counted(output.packs, 'pack')} that are {fullness} full")
    total = counted(output.written + output.rejected, "row")
    return (
        f"Of {total}, {verb} {output.written:,} ({', '.join(held)}); {output.rejected:,} rejected."
    )


def spread(lengths: Lengths) -> str:
    """The shortest, the percentiles and the longest."""
    marks = [f"{percent}% within {lengths.percentile(percent):,}" for percent in PERCENTILES]
    return (
        f"Lengths: shortest {lengths.shortest:,}, {', '.join(marks)}, longest {lengths.longest:,}"
    )


def limit_sentences(
    lengths: Lengths, max_length: int | None, long_rows: LongRows, batch_size: int
) -> list[str]:
    """What a maximum length costs, and how much of a batch is then padding."""
    uncut = _padding_sentence(lengths, batch_size, None)
    if max_length is None:
        return [uncut]
    if long_rows == "cut":
        padding = _padding_sentence(lengths, batch_size, max_length)
        return [_cut_sentence(lengths, max_length), padding]
    limit, longer = f"maximum length of {max_length:,}", lengths.cut(max_length).rows
    if not longer:
        return [f"A {limit} drops no row.", uncut]
    rows = f"{counted(longer, 'row')} ({share(longer, lengths.rows)})"
    if long_rows == "keep":
        return [f"A {limit} is too short for {rows}, kept whole in spite of it.", uncut]
    # Where a row has several sequences, the lengths do not tell which of them go with it.
    if lengths.shorter:
        return [f"A {limit} drops {rows}."]
    left = Lengths({length: count for length, count in lengths.items() if length <= max_length})
    lost = lengths.tokens - left.tokens
    tokens = f"{counted(lost, 'token')} ({share(lost, lengths.tokens)})"
    padding_left = [_padding_sentence(left, batch_size, None)] if left else []
    return [f"A {limit} drops {rows} and loses {tokens}.", *padding_left]


def _cut_sentence(lengths: Lengths, max_length: int) -> str:
    """What a maximum length costs."""
    rows, tokens = lengths.cut(max_length)
    if not rows:
        return f"A maximum length of {max_length:,} cuts no row."
    return (
        f"A maximum length of {max_length:,} cuts {counted(rows, 'row')} "
        f"({share(rows, lengths.rows)}) and loses {counted(tokens, 'token')} "
        f"({share(tokens, lengths.tokens)})."
    )


def _padding_sentence(lengths: Lengths, batch_size: int, max_length: int | None) -> str:
    """What padding costs."""
    waste = share(round(lengths.padding_waste(batch_size, max_length), 6), 1)
    return f"Shuffled batches of {batch_size:,}, each padded to its longest, are {waste} padding."


def cuts_table(lengths: Lengths) -> Table:
    """What the powers of two around the longer rows would cost as the maximum length."""
    highest = max(lengths.longest - 1, 1).bit_length()
    lowest = max(lengths.percentile(50) - 1, 1).bit_length()
    powers = sorted({*range(lowest, min(lowest + 5, highest)), highest})
    table = [["Maximum length", "Longer rows", "", "Tokens beyond", ""]]
    for limit in (2**power for power in powers):
        rows, tokens = lengths.cut(limit)
        cells = (f"{rows:,}", share(rows, lengths.rows), f"{tokens:,}")
        table.append([f"{limit:,}", *cells, share(tokens, lengths.tokens)])
    return table


def scripts_table(report: Counts) -> Table:
    """Bytes per token for the most used scripts."""
    scripts = list(report.scripts.items())
    table = [["Main script", "Rows", "Bytes per token"]]
    for name, use in scripts[:_LISTED_SCRIPTS]:
        table.append([name, f"{use.rows:,}", f"{use.bytes_per_token:.2f}"])
    if rest := scripts[_LISTED_SCRIPTS:]:
        rows, size, tokens = map(sum, zip(*(use for _, use in rest), strict=True))
        table.append([f"{len(rest)} more", f"{rows:,}", f"{size / max(tokens, 1):.2f}"])
    return table


def comparison_table(reports: Mapping[str, Counts], batch_size: int = BATCH_SIZE) -> Table:
    """A column for each tokenizer."""
    table = [["", *reports]]

    def add(label: str, cell: Callable[[Counts], int | str]) -> None:
        cells = map(cell, reports.values())
        table.append([label, *(f"{each:,}" if isinstance(each, int) else each for each in cells)])

    add("Rows encoded", lambda report: report.lengths.rows)
    add("Tokens", lambda report: report.tokens)
    add("Trained tokens", lambda report: report.trained_tokens)
    add("Unknown tokens", lambda report: report.unknown_tokens)
    add("Median length", lambda report: report.lengths.percentile(50))
    add("99% within", lambda report: report.lengths.percentile(99))
    add("Longest", lambda report: report.lengths.longest)
    first = next(iter(reports.values()))
    if (limit := first.max_length) is not None:
        add(f"Tokens beyond {limit:,}", lambda report: report.lengths.cut(limit).tokens)
    add(
        f"Padding in batches of {batch_size:,}",
        lambda report: share(round(report.lengths.padding_waste(batch_size, limit), 6), 1),
    )
    add("Bytes per token", lambda report: f"{report.bytes_per_token:.2f}")
    for script in list(first.scripts)[:_LISTED_SCRIPTS]:
        uses = [report.scripts.get(script) for report in reports.values()]
        table.append(
            [f"  {script}", *(f"{use.bytes_per_token:.2f}" if use else "" for use in uses)]
        )
    for name in dict.fromkeys(check.name for check in CHECKS):
        if any(counts := [report.count_of(name) for report in reports.values()]):
            table.append([f"Rows: {name}", *(f"{count:,}" for count in counts)])
    return table


def loss_warnings(reports: Mapping[str, Counts]) -> list[str]:
    """A sentence for each tokenizer whose count is low because it loses text."""
    return [
        f"{name} loses text ({', '.join(losses)}), so its tokens do not cover all of it."
        for name, report in reports.items()
        if (losses := [finding for finding in _LOSSES if report.count_of(finding)])
    ]


def bin_label(bar: Bin) -> str:
    """The lengths that a bar counts."""
    return f"{bar.start:,}" if bar.stop == bar.start + 1 else f"{bar.start:,}-{bar.stop - 1:,}"


def place(example: Example) -> str:
    """A row's number, after its file's name if it has one."""
    return f"row {example.row}" if example.file is None else f"{example.file}, row {example.row}"


def report_text(report: Counts, batch_size: int = BATCH_SIZE) -> str:
    """The whole report, for a terminal."""
    lengths, limit = report.lengths, report.max_length
    blocks = [[headline(report), *scope(report)]]
    if lengths:
        blocks += [
            [spread(lengths), *_bars(lengths.histogram(12))],
            _aligned(cuts_table(lengths)),
            limit_sentences(lengths, limit, report.long_rows, batch_size),
        ]
    if report.scripts:
        blocks.append(_aligned(scripts_table(report)))
    blocks += [*findings_text(report), [output_sentence(report)]]
    return joined(blocks)


def findings_text(report: Counts) -> list[list[str]]:
    """A block of lines for each finding, and then one for the notes."""
    blocks = [_finding_lines(finding) for finding in report.findings.values()] or [["No findings."]]
    return [*blocks, [line for note in report.notes.values() for line in _note_lines(note)]]


def side_by_side_text(reports: Mapping[str, Counts], batch_size: int = BATCH_SIZE) -> str:
    """The table of several tokenizers, and then the rows behind each one's findings."""
    blocks = [_aligned(comparison_table(reports, batch_size)), loss_warnings(reports)]
    for name, report in reports.items():
        blocks += [_finding_lines(finding, f"{name}: ") for finding in report.findings.values()]
        blocks.append([line for n in report.notes.values() for line in _note_lines(n, f"{name}: ")])
    return joined(blocks)


def joined(blocks: list[list[str]]) -> str:
    """Blocks of lines, with a blank line between them and with the user's text escaped."""
    return "\n\n".join("\n".join(map(escaped, block)) for block in blocks if block)


def _bars(bars: Sequence[Bin]) -> list[str]:
    tallest = max(bar.rows for bar in bars)
    numbers = _aligned([["", bin_label(bar), f"{bar.rows:,}"] for bar in bars])
    marks = ("#" * -(-bar.rows * _BAR_WIDTH // tallest) for bar in bars)
    return [f"{line}  {mark}".rstrip() for line, mark in zip(numbers, marks, strict=True)]


def _aligned(table: Table) -> list[str]:
    first, *others = (max(map(len, column)) for column in zip(*table, strict=True))
    return [
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]).rstrip() for row in table
    ]


def _finding_lines(finding: Finding, prefix: str = "") -> list[str]:
    shown, rest = finding.examples[:_PRINTED_EXAMPLES], finding.examples[_PRINTED_EXAMPLES:]
    title = f"{prefix}{finding.name}: {counted(finding.count, 'row')} ({finding.severity})"
    lines = [title, f"  {finding.text}"]
    lines += [f"  {place(example)}: {example.detail}" for example in shown]
    if rest:
        places = [
            str(example.row) if example.file == before.file else place(example)
            for before, example in zip([shown[-1], *rest], rest, strict=False)
        ]
        unlisted = finding.count - len(finding.examples)
        lines.append(f"  also {', '.join(places)}" + f" and {unlisted:,} more" * bool(unlisted))
    return lines


def _note_lines(note: Finding, prefix: str = "") -> list[str]:
    rows = f" ({counted(note.count, 'row')})" if note.count else ""
    first = [f"  {place(example)}: {example.detail}" for example in note.examples[:1]]
    return [f"{prefix}Note, {note.name}{rows}: {note.text}", *first]
