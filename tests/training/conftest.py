import pytest

from tests.support import texts


@pytest.fixture(scope="session")
def lines():
    """Prose, and strings that are made to be hard."""
    return [*texts.english()[:20_000].splitlines(keepends=True), *texts.hard_strings(40, seed=18)]
