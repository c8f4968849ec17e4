"""The Python calls behind the commands: `from bellmark.classroom import build, grade`."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .tasks.build import build as build
    from .tasks.check import check as check
    from .tasks.feedback import feedback as feedback
    from .tasks.grade import grade as grade
    from .tasks.grade import score as score
    from .tasks.open_desk import open_desk as open_desk
    from .tasks.post import post as post
    from .tasks.preview import preview as preview
    from .tasks.pull import pull as pull
    from .tasks.push import push as push
    from .tasks.scan import scan as scan
    from .tasks.sheet import sheet as sheet
    from .tasks.simulate import simulate as simulate
    from .tasks.start import copy as copy
    from .tasks.start import init as init
    from .tasks.start import new_template as new_template

# Loaded on first use, so that each command pays only for its own imports.
_MODULES = ("preview", "build", "push", "pull", "post", "check", "grade", "scan", "sheet", "simulate")
_IN_START = ("init", "new_template", "copy")
_ELSEWHERE = {"score": "grade"} | dict.fromkeys(_IN_START, "start")
_MODULE_OF = {name: name for name in (*_MODULES, "open_desk", "feedback")} | _ELSEWHERE


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f".tasks.{_MODULE_OF[name]}", __name__), name)
