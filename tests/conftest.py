import gc
import os

import pytest
from hypothesis import HealthCheck, settings

# Tests provoke the reference's panics on purpose, and a backtrace makes each one slow.
os.environ["RUST_BACKTRACE"] = "0"
# The workers keep every core busy already, and the idle threads of these libraries spin.
os.environ |= {"RAYON_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
pytest.register_assert_rewrite("tests.support.reference")

# The tests keep millions of vocabulary entries alive, and frequent collections would scan them all.
gc.set_threshold(50_000, 20, 20)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

_SLOWEST_FIRST = ("notebook", "test_real_tokenizers.py", "in_pyodide", "site", "sitebuild", "chat")


def pytest_collection_modifyitems(config, items):
    """Start the long files first, so that no worker is left alone with one at the end."""

    def place(item):
        name = item.path.relative_to(config.rootpath / "tests").parts[0]
        return _SLOWEST_FIRST.index(name) if name in _SLOWEST_FIRST else len(_SLOWEST_FIRST)

    items.sort(key=place)


def pytest_collection_finish():
    """Every library is imported by now, and no later collection need scan their objects."""
    gc.freeze()
