"""What the tests in a browser share. Where a tool is missing they are skipped, unless WOUNDS_TEST_BROWSER=required."""

import os
import shutil

import pytest


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("WOUNDS_TEST_BROWSER") == "required" else pytest.skip)(f"there is no {what}")
    return found


def program(*names):
    return require(next(filter(None, map(shutil.which, names)), None), f"{names[0]} on PATH")
