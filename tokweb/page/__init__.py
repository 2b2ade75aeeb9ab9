"""The Python half of the page: it answers the requests that `site/` sends to its worker.

A request is a function that takes the session and keyword arguments, and is listed in its module's
`REQUESTS`. Its annotations are the only description of it: `scripts/generate_request_types.py`
writes the JavaScript types in `site/requests.js` from them.
"""
