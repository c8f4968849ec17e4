"""Outside programs that some tests need."""

import os
import shutil

import pytest


def missing(what):
    """Skip for want of an outside tool, except in CI, which installs them all."""
    if os.environ.get("CI"):
        pytest.fail(f"CI must install {what}")
    pytest.skip(f"needs {what}")


def program(*names):
    """The path of the first of these programs that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or missing(" or ".join(names))
