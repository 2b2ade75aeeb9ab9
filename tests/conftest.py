import os

import pytest
from hypothesis import HealthCheck, settings

# Tests provoke the reference's panics on purpose, and a backtrace makes each one slow.
os.environ["RUST_BACKTRACE"] = "0"
pytest.register_assert_rewrite("tests.support.reference")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
