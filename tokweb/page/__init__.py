"""The Python half of the page: it answers the requests that `site/` sends to its worker."""
