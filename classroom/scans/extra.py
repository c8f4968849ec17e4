"""Checking that the libraries for scanning are installed."""

from importlib.util import find_spec

from ...templates.framework.errors import InputError

_MODULES = ("PIL", "pypdfium2", "huggingface_hub", "yaml")


def require_scan_extra() -> None:
    if lacking := [name for name in _MODULES if find_spec(name) is None]:
        raise InputError(
            f"scanning needs libraries that are not installed ({', '.join(lacking)}). "
            'In Bellmark\'s folder, run: pip install ".[scan]"'
        )
