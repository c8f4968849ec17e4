"""Running a template's wording as Jinja.

Jinja does not print the values. Each value is set aside and leaves a numbered hole, which is filled after the
Markdown has been parsed, so that a value is never read as markup.
"""

import traceback
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from jinja2 import (
    BytecodeCache,
    Environment,
    FunctionLoader,
    StrictUndefined,
    Template,
    TemplateNotFound,
    TemplateSyntaxError,
    Undefined,
    pass_context,
)
from jinja2.bccache import Bucket
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from .... import templates
from ....templates.framework.errors import InputError, unknown
from ....templates.framework.markup import Filled, Tex
from ....templates.framework.parts import labels_of
from ....templates.framework.rounding import rounded
from ....templates.framework.user_files import read_text
from ....templates.marking.variant import Variant
from ....templates.scenarios.scenario import Scenario
from ..numbers import Numeral, Related, equals, numeral, with_rounding
from ..tree import Block
from .filling import Value, fill, prepared
from .parsing import HOLE, PART_EDGE, hole, without_holes

_TEMPLATES = Path(templates.__file__).parent
_OWN_WORDING = "<template>"
"""Jinja's file name for wording that is given as a string."""


class Passage(NamedTuple):
    """A stretch of wording: that of one `part`, or, if `part` is empty, that of the question as a whole."""

    blocks: list[Block]
    part: str = ""
    keeps_caption: bool = False


@dataclass
class _Rendering:
    variant: Variant
    decimals: int
    values: list[Value]
    parts: list[tuple[str, bool]]
    """The arguments of each call of `for_part`."""


_RENDERING: ContextVar[_Rendering] = ContextVar("rendering")


def render(
    variant: Variant, file: str, names: Mapping[str, Any], wording: str | None = None
) -> list[Passage]:
    """Render the problem's `file`, or `wording` if given, with `names` and the problem's attributes."""
    problem = variant.problem
    rendering = _Rendering(variant, variant.decimals, [], [])
    known = {"gamma": Tex("\\" + problem.conventions.discount_symbol), "decimals": variant.decimals}
    token = _RENDERING.set(rendering)
    try:
        template = _template(type(problem), problem.folder, file, wording)
        opening, *rest = template.render(names, _problem=problem, **known).split(PART_EDGE)
        passages = [Passage(fill(opening, rendering.values))]
        for call, own, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            passages.append(Passage(fill(own, rendering.values), *rendering.parts[int(call)]))
            passages.append(Passage(fill(following, rendering.values)))
        return passages
    except Exception as error:
        if isinstance(error, InputError) and isinstance(problem, Scenario):
            raise  # the fault is in the instructor's file, and the message names its place there
        raise _explained(error, problem.folder / file, wording) from error
    finally:
        _RENDERING.reset(token)


@lru_cache(maxsize=256)
def _template(owner: type, folder: Path, file: str, wording: str | None) -> Template:
    """Compile wording. `owner` is a cache key: a reloaded own template is a new class, so edits are read."""
    if wording is None:
        return _environment(owner, folder, _Trusted).get_template(file)
    # An exam file is data, and may come from a colleague, so its wording runs in a sandbox.
    return _environment(owner, folder, _Sandboxed).from_string(without_holes(wording))


def _source(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.is_relative_to(_TEMPLATES) else read_text(path)


class _ProblemContext(Context):
    """Looks up names on the problem, through the method that Jinja documents for custom look-ups.

    Passing the attributes as a dict would compute every property, even those that this form cannot compute.
    """

    def resolve_or_missing(self, key: str) -> Any:
        problem = self.parent.get("_problem")
        # The wording's own variables hide the problem's attributes, which hide Jinja's globals.
        is_hidden = key in self.vars or self.parent.get(key) is not self.environment.globals.get(key)
        if (
            problem is not None
            and not is_hidden
            and (key in vars(problem) or hasattr(problem.__class__, key))
        ):
            return getattr(problem, key)
        return super().resolve_or_missing(key)


class _Trusted(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """No file has globals of its own, and Jinja's chain of two tables slows every import of a macro."""
        return self.globals


class _Sandboxed(_Trusted, SandboxedEnvironment):
    pass


class _CompiledFiles(BytecodeCache):
    """Keeps each file's code, so that wording which many templates share is compiled once."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


@cache
def _compiled_files(_kind: type[Environment]) -> _CompiledFiles:
    """Return the cache for one kind of environment. A sandbox compiles a file to other code."""
    return _CompiledFiles()


@lru_cache(maxsize=256)
def _environment(_owner: type, folder: Path, kind: type[Environment]) -> Environment:
    def load(name: str) -> tuple[str, str, None] | None:
        paths = [base / name for base in (folder, _TEMPLATES / "snippets", _TEMPLATES) if ".." not in name]
        path = next((path for path in paths if path.suffix == ".md" and path.is_file()), None)
        return path and (without_holes(_source(path)), str(path), None)

    environment = kind(
        *("<%", "%>", "<<", ">>", "<#", "#>"),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
        loader=FunctionLoader(load),
        bytecode_cache=_compiled_files(kind),
        cache_size=-1,
        auto_reload=False,
        finalize=_insert,
        # With autoescape, a macro's output arrives as `Markup`, which tells wording apart from a value.
        autoescape=True,
    )
    environment.context_class = _ProblemContext
    filters: dict[str, Any] = {"approx": _approx, "equals": _equals, "rounded": _rounded, "join": _join}
    environment.filters.update(filters)
    functions: dict[str, Any] = {"for_part": _for_part, "part_label": _part_label}
    environment.globals.update(functions)
    return environment


def _for_part(name: str, caller: Callable[[], str], caption: bool = False) -> str:
    """Mark the wording of one part, as in `<% call for_part("q") %>`. A dropped part prints nothing."""
    rendering = _RENDERING.get()
    if not rendering.variant.problem.asks_for(name):
        return ""
    if name not in rendering.variant.parts:
        raise unknown("part", name, rendering.variant.parts)
    if PART_EDGE in (wording := caller()):
        raise InputError("one for_part cannot stand inside another")
    rendering.parts.append((name, caption))
    return Markup(PART_EDGE.join(["", str(len(rendering.parts) - 1), wording, ""]))


def _part_label(name: str) -> str:
    """Return a part's label, such as "(a)". It is empty if the part is the only one, or is not asked for."""
    return labels_of(_RENDERING.get().variant.parts.values()).get(name, "")


# The functions below take the context so that Jinja calls them for each variant, even on a constant.


@pass_context
def _insert(context: Context, value: object) -> str:
    """Set a value aside, and return the hole that stands for it."""
    if isinstance(value, Markup) or (isinstance(value, str) and not value):
        return value
    if isinstance(value, Filled):
        holes = [_insert(context, item) for item in value.values]
        return Markup(
            "".join(without_holes(text) + item for text, item in zip(value.pieces, [*holes, ""], strict=True))
        )
    rendering = _RENDERING.get()
    rendering.values.append(ready := prepared(_defined(value), rendering.decimals))
    return hole(len(rendering.values) - 1, isinstance(ready, Numeral))


@pass_context
def _join(
    context: Context, values: Iterable[Any], separator: str = "", attribute: str | None = None
) -> Markup:
    """Join items like Jinja's `join`, but insert each item as a value. The separator is wording."""
    items = (context.environment.getitem(value, attribute) if attribute else value for value in values)
    return Markup(str(separator).join([_insert(context, item) for item in items]))


@pass_context
def _approx(context: Context, value: object, places: int | None = None) -> object:
    number, decimals = _number(value), _RENDERING.get().decimals if places is None else places
    if 10**decimals % number.denominator == 0:
        return number
    tex = with_rounding(number, decimals)
    return Tex(tex) if numeral(number, decimals).exact else Related(tex)


@pass_context
def _equals(_context: Context, value: object, places: int | None = None) -> Related:
    return equals(_number(value), _RENDERING.get().decimals, places)


@pass_context
def _rounded(_context: Context, value: object, places: int | None = None) -> Fraction:
    return rounded(_number(value), _RENDERING.get().decimals if places is None else places)


def _defined(value: object) -> object:
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()  # pyright: ignore[reportPrivateUsage]  # Jinja documents it
    return value


def _number(value: object) -> Fraction:
    value = _defined(value)
    if not isinstance(value, (Fraction, int, float)):
        raise InputError(f"{value!r:.60} is not a number")
    return value if isinstance(value, Fraction) else Fraction(repr(value))


def _explained(error: Exception, path: Path, wording: str | None) -> InputError:
    """Turn an error from rendering into a message that names the wording's file and line."""
    file, line, cause = str(path) if wording is None else _OWN_WORDING, None, str(error)
    frames = traceback.extract_tb(error.__traceback__)
    in_wording = [frame for frame in frames if frame.filename.endswith((".md", _OWN_WORDING))]
    if isinstance(error, TemplateSyntaxError):
        file, line, cause = error.filename or file, error.lineno, error.message
    elif in_wording:
        file, line = in_wording[-1].filename, in_wording[-1].lineno
    elif culprit := getattr(error, "culprit", ""):
        line = _line_of(culprit, _source(path) if wording is None else wording)
    if isinstance(error, TemplateNotFound):
        cause = f"there is no file {error.name}"
    elif own := [frame for frame in frames if Path(frame.filename).match(f"{path.parent.name}/*.py")]:
        cause = f"{cause} (from {own[-1].filename}, line {own[-1].lineno})"
    place = "wording" if file == _OWN_WORDING else file
    return InputError(f"{place}, line {line}: {cause}" if line else f"{place}: {cause}")


def _line_of(culprit: str, source: str) -> int | None:
    """Return the line with the longest prefix of `culprit`. Inserted values may have changed the rest."""
    culprit = HOLE.split(culprit)[0]
    starts = (culprit[:length] for length in range(min(len(culprit), 80), 0, -1))
    found = next((source.index(start) for start in starts if start in source), None)
    return None if found is None else source.count("\n", 0, found) + 1
