"""The page: its request handler, the site builder and a local server."""
