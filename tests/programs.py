import os

import pytest

from benchmarks.servers import find_program


def need(*names):
    """The path of a program. Without it, the test skips on a user's machine and fails in CI."""
    for name in names:
        if path := find_program(name):
            return path
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop(f"{names[0]} is not installed")
