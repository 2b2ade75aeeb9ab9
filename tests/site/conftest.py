import pytest

from tests.site.driver import new_page
from tests.support.browser import serve


@pytest.fixture(scope="session")
def site_url(built_site):
    with serve(built_site) as url:
        yield url


@pytest.fixture(scope="session")
def started_page(chromium, site_url):
    with new_page(chromium, site_url) as page:
        page.visit()
        yield page


@pytest.fixture
def page(started_page):
    """The shared page, back on the example. No test may make it crash or call another origin."""
    started_page.reset()
    yield started_page
    crashes, started_page.crashes = started_page.crashes, []
    assert crashes == []
    assert started_page.outside_requests() == []


@pytest.fixture
def fresh_page(chromium, site_url):
    """A page with empty storage, for the test to visit."""
    with new_page(chromium, site_url) as page:
        yield page
