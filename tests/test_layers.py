"""Each source folder imports only those below it."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "solvers": set(),
    "graders": set(),
    "templates": {"solvers", "graders"},
    "generator": {"solvers", "graders", "templates"},
    "classroom": {"solvers", "graders", "templates", "generator"},
    "app": {"solvers", "graders", "templates", "generator", "classroom"},
}


def imported_folders(source):
    package = ["bellmark", *source.relative_to(ROOT).parts[:-1]]
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None)
            base = package[: len(package) - level + 1] if level else []
            for alias in node.names:
                path = [*base, *(module.split(".") if module else ()), *alias.name.split(".")]
                if path[0] == "bellmark":
                    yield path[1]


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_follow_the_layers(folder):
    found = {
        (str(source), name) for source in (ROOT / folder).rglob("*.py") for name in imported_folders(source)
    }
    assert folder in {name for _, name in found}
    assert not {(source, name) for source, name in found if name not in MAY_IMPORT[folder] | {folder}}
