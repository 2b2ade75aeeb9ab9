"""`audit`: how many tokens a data set has, how long its rows are, and which are broken."""

from collections.abc import Collection, Mapping
from typing import Any, TypedDict, Unpack, overload

from tokweb.checks.options import TooLong, TrainOn
from tokweb.data.audit.report import Report, SideBySide
from tokweb.data.job import Job
from tokweb.data.options import Options
from tokweb.data.run import Rows, Run, parts_of
from tokweb.errors import SettingError
from tokweb.tokenizer import AnyTokenizer

Several = Mapping[str, AnyTokenizer] | list[AnyTokenizer]


class _Keywords(TypedDict, total=False):
    max_length: int | None
    too_long: TooLong
    train_on: TrainOn
    pack: bool
    add_eos: bool
    variables: Mapping[str, Any] | None
    keep: Collection[str]
    field: str | None
    template: str | None
    prompt_as_chat: bool | None
    encoding: str | None
    jobs: int
    scheduler: str | None


@overload
def audit(tok: AnyTokenizer, rows: Rows, **options: Unpack[_Keywords]) -> Report: ...


@overload
def audit(tok: Several, rows: Rows, **options: Unpack[_Keywords]) -> SideBySide: ...


def audit(
    tok: AnyTokenizer | Several,
    rows: Rows,
    *,
    max_length: int | None = None,
    too_long: TooLong = "drop",
    train_on: TrainOn = "assistant",
    pack: bool = False,
    add_eos: bool = True,
    variables: Mapping[str, Any] | None = None,
    keep: Collection[str] = (),
    field: str | None = None,
    template: str | None = None,
    prompt_as_chat: bool | None = None,
    encoding: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Report | SideBySide:
    """Count the tokens of a data set and find its broken rows, in bounded memory.

    `rows` is a path, or any iterable of rows, a `datasets.Dataset` or a DataFrame. `field` names
    the field to read if none of the usual ones is there, and `template` is a chat template's name
    or source. A dict or a list of tokenizers gives their reports side by side. The work is shared
    among `jobs` processes, or by the Dask cluster whose `scheduler` has this address. The other
    options are `prepare`'s, and the figures are those of the file that it would write.

    ```python
    report = tokweb.audit(tok, "train.jsonl", max_length=2048)
    report.tokens, report.lengths.percentile(99), report.findings["too long"].rows
    ```
    """
    if isinstance(tok, Mapping):
        named = {str(name): each for name, each in tok.items()}
    elif isinstance(tok, list | tuple):
        named = {f"tokenizer {number}": each for number, each in enumerate(tok, 1)}
    else:
        named = {"the tokenizer": tok}
    if not named:
        raise SettingError("audit needs at least one tokenizer")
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
    run = Run(Job(named, options), jobs=jobs, scheduler=scheduler)
    run.over(parts_of(run.job, rows, encoding))
    reports = run.finish()
    return reports if isinstance(tok, Mapping | list | tuple) else reports["the tokenizer"]
