"""The packages that `npm install` puts in node_modules, for browser tests."""

from pathlib import Path

from .tools import missing

NODE_MODULES = Path(__file__).parents[2] / "node_modules"


def npm_package(name):
    folder = NODE_MODULES / name
    return folder if folder.is_dir() else missing(f"{name}: run `npm install`")


def accessibility_faults(page):
    """What axe-core finds on the page as it stands, of serious or critical impact."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((npm_package("axe-core") / "axe.min.js").read_text(encoding="utf-8") + ";null")
    results = page.evaluate("axe.run({ resultTypes: ['violations'] })")
    assert results["passes"], "axe-core checked nothing"
    return [
        f"{violation['id']}: {node['html'][:200]} ({node['failureSummary']})"
        for violation in results["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
