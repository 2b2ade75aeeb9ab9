from contextlib import ExitStack

import pytest

from tests.site.driver import hosted_page
from tests.support.browser import serve


@pytest.fixture(scope="session")
def site_url(built_site):
    with serve(built_site) as url:
        yield url


@pytest.fixture(scope="session")
def started_page(request, profile, built_site):
    """Gives the one page that tests share. A test that fails may leave it in any state, so the
    next test gets a new one."""
    pages = {}
    with ExitStack() as opened:

        def current():
            failures = request.session.testsfailed
            if failures not in pages:
                opened.close()
                pages[failures] = opened.enter_context(hosted_page(profile, built_site))
                pages[failures].visit()
            return pages[failures]

        yield current


@pytest.fixture
def page(started_page):
    """The shared page, back on the example. No test may make it crash or call another origin."""
    page = started_page()
    page.reset()
    yield page
    outside, page.requests = page.outside_requests(), []
    crashes, page.crashes = page.crashes, []
    assert (crashes, outside) == ([], [])


@pytest.fixture
def fresh_page(profile, built_site):
    """A page with empty storage, for the test to visit."""
    with hosted_page(profile, built_site) as page:
        yield page
