"""A student, as a plain record."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Standing = Literal["", "dropped", "excused", "zero"]


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    login: str = ""
    email: str = ""
    sis_id: str = ""
    canvas_id: str = ""
    status: Standing = ""
    """What settles an absence."""
    large_print: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    """The roster's other columns, such as a room or a section, by lower-case header."""
