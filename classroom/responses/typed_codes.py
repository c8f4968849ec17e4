"""Finding a variant's code in typed text. The lookup page asks students to start an answer with it."""

import re
from dataclasses import replace

from ...generator.issuing.lock import Lock
from ...generator.variants.codes import PATTERN
from .records import Response

CODE = re.compile(rf"(?:\b(?:variant|code)\W{{0,3}})?\b({PATTERN})\b[ \t]*[.,:;]?", re.IGNORECASE)
_AFTER_CODE = re.compile(r"\A(?:\(\)|\[\])?[\s;]*(?:[|/]|[-–—] (?! *[\d.]))?[\s;]*")
_DASH = re.compile(r"[-–—] +[\d.]")
_DASH_DOUBT = "the dash after the code could be a minus sign"
_MOST_ACTIONS = 3


def with_typed_code(response: Response, lock: Lock) -> Response:
    """Move a code from the response's text to its `code`. A mistyped code moves too, and goes to review."""
    text = response.text.strip()
    for found in CODE.finditer(text):
        code = found[1].upper()
        rest = (text[: found.start()] + text[found.end() :]).strip(" \t\r\n;")
        if code in lock or (rest and not found.start() and not _is_like_a_policy(code)):
            # Only what stands on the code's own line can be punctuation after the code.
            if not text[: found.start()].strip("([") and not text[found.end() :].lstrip(" ").startswith("\n"):
                rest = _AFTER_CODE.sub("", rest)
                if _DASH.match(text[found.end() :].lstrip(" )]")):
                    response = replace(response, doubt=_DASH_DOUBT)
            return replace(response, code=code, text=rest)
    return response


def _is_like_a_policy(code: str) -> bool:
    """Tell whether a supposed code looks like a typed policy, such as RRDDRR."""
    return code.isalpha() and len(set(code)) <= _MOST_ACTIONS
