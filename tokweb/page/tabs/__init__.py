"""The tabs below the first screen: a module here, and a folder of that name in `site/tabs/`."""

TABS = (
    "explain",
    "check",
    "compare",
    "file",
)
