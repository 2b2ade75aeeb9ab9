"""`prepare`: a data set as the file that a trainer takes. It is an audit that also writes."""

import os
from collections.abc import Collection, Mapping
from typing import Any

from tokweb.checks.options import TooLong, TrainOn
from tokweb.data.job import Job
from tokweb.data.options import Options
from tokweb.data.prepare.result import Prepared
from tokweb.data.prepare.writing import Targets, write
from tokweb.data.run import Rows, Run, parts_of, sources_in
from tokweb.tokenizer import AnyTokenizer


def prepare(
    tok: AnyTokenizer,
    rows: Rows,
    out: str | os.PathLike[str],
    *,
    max_length: int | None = None,
    too_long: TooLong = "drop",
    train_on: TrainOn = "assistant",
    pack: bool = False,
    add_eos: bool = True,
    variables: Mapping[str, Any] | None = None,
    keep: Collection[str] = (),
    rejects: str | os.PathLike[str] | None = None,
    as_rows: bool = False,
    field: str | None = None,
    template: str | None = None,
    prompt_as_chat: bool | None = None,
    encoding: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Prepared:
    """Write the ids and labels of `rows` to `out`, which ends in `.parquet` or `.jsonl`.

    `train_on` is `assistant`, `last`, `each` (a sequence for each answer) or `all`. Rows longer
    than `max_length` are dropped or cut, as `too_long` says, and `pack` fills sequences of that
    length with whole rows. A row with an error is rejected, unless `keep` names that finding, and
    goes to the file `rejects`. `as_rows` writes clean rows in place of ids. For the rest, see
    `audit`.

    ```python
    result = tokweb.prepare(tok, "chats.jsonl", "train.parquet", max_length=2048, pack=True)
    result.written, result.rejected, result.report.findings
    ```
    """
    options = Options(
        field=field,
        template=template,
        prompt_as_chat=prompt_as_chat,
        variables=variables,
        add_eos=add_eos,
        train_on=train_on,
        max_length=max_length,
        too_long=too_long,
        keep=keep,
        pack=pack,
    )
    job = Job({"the tokenizer": tok}, options, writes="rows" if as_rows else "ids")
    sources = sources_in(rows)
    targets = Targets(out, rejects, names_files=len(sources) > 1)
    targets.refuse_overwriting(sources)
    parts = parts_of(job, rows, encoding, every_column=rejects is not None)
    return write(Run(job, jobs=jobs, scheduler=scheduler), parts, targets)
