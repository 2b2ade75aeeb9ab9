"""Data mode: `audit` and `prepare` in short steps, which the page shares out among its workers.

A pass over the files goes part by part. `reading` gives the next part, any worker does its `work`,
and the results are added up in order: by `auditing` for the report and the index of rows, or by
`training_files` for a download. Between those steps, the page holds a part as a pickle.
"""

from tokweb.page.data import (
    auditing,
    options,
    reading,
    report_files,
    reports,
    rows,
    training_files,
    work,
)

_MODULES = (options, reading, work, auditing, reports, rows, report_files, training_files)
REQUESTS = tuple(request for module in _MODULES for request in module.REQUESTS)
