import os
from pathlib import Path

import pytest
from hypothesis import settings

from searchlib import accel
from searchlib.search import limits

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, which are not part of the project."""
    if not os.environ.get("SEARCHLIB_DATA"):
        pytest.skip("set SEARCHLIB_DATA to the folder of public data sets (see docs/performance.md)")
    return Path(os.environ["SEARCHLIB_DATA"])


@pytest.fixture(scope="session")
def at_both_speeds():
    """at_both_speeds(f) is (f() interpreted, f() compiled), however small the work."""

    def run(function):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(accel, "available", lambda: False)
            interpreted = function()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(limits, "PATIENCE", 0)
            return interpreted, function()

    return run
