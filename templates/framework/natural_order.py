"""Sorting names as people do."""

import re


def natural_key(name: str) -> str:
    """Return a key that sorts s2 before s10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(30), name)
