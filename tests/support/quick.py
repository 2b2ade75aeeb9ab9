"""`--quick`: the tests that need no browser, no download and little time."""

import pytest

_BROWSER_FIXTURES = {"chromium", "built_site"}
_is_quick = False


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="no browser, download or slow test")


def pytest_configure(config):
    global _is_quick
    _is_quick = config.getoption("quick")
    config.addinivalue_line("markers", "slow: left out by --quick")


def pytest_collection_modifyitems(config, items):
    if _is_quick:
        config.hook.pytest_deselected(items=list(filter(_is_slow, items)))
        items[:] = [item for item in items if not _is_slow(item)]


def _is_slow(item):
    return item.get_closest_marker("slow") or _BROWSER_FIXTURES.intersection(item.fixturenames)


def needs_download():
    """Called by whatever is about to download, since only running a test shows that it does."""
    if _is_quick:
        pytest.skip("needs a download", allow_module_level=True)
