"""The Python calls behind the commands: `from bellmark.classroom import build, grade`."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .building import build as build
    from .canvas.posting import post as post
    from .canvas.pulling import pull as pull
    from .canvas.pushing import push as push
    from .entry_sheets import sheet as sheet
    from .grading.checking import check as check
    from .grading.run import grade as grade
    from .grading.run import score as score
    from .simulation import simulate as simulate
    from .starting import init as init
    from .starting import new_template as new_template

# Loaded on first use, so that each command pays only for its own imports.
_MODULE_OF = {
    "build": "building",
    "push": "canvas.pushing",
    "pull": "canvas.pulling",
    "post": "canvas.posting",
    "check": "grading.checking",
    "grade": "grading.run",
    "score": "grading.run",
    "sheet": "entry_sheets",
    "simulate": "simulation",
    "init": "starting",
    "new_template": "starting",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_MODULE_OF[name]}", __name__), name)
