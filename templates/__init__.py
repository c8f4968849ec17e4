"""A folder per problem, and what their authors import."""

from ..solvers.carry import Carry
from .errors import InputError
from .markup import Markdown, Table, Tex
from .parts import Part
from .problem import Answers, Problem, Solution, drawn, mistake, one_of, option
from .rng import Rng
from .values import Between, Discount, Reward, Share

__all__ = [
    "Answers",
    "Between",
    "Carry",
    "Discount",
    "InputError",
    "Markdown",
    "Part",
    "Problem",
    "Reward",
    "Rng",
    "Share",
    "Solution",
    "Table",
    "Tex",
    "drawn",
    "mistake",
    "one_of",
    "option",
]
