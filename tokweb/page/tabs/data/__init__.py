"""The Data tab: an audit that runs in short steps, so that the page can draw it and stop it.

The requests in `reading` move an `AuditRun` forward. The others answer for the rows read so far.
"""

from tokweb.page.tabs.data import downloads, reading, reports, rows

REQUESTS = (*reading.REQUESTS, *reports.REQUESTS, *rows.REQUESTS, *downloads.REQUESTS)
