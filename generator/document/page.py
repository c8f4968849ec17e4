"""A whole web page in one file that needs no network."""

from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path

_FILES = Path(__file__).parent


def page(title: str, body: str, *, style: str = "") -> bytes:
    """`title` is plain text. `body` is HTML that holds one `h1`; `style` is CSS to add to `page.css`."""
    opening = (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{escape(title)}</title>\n<link rel="icon" href="data:,">\n<style>\n'
    )
    rest = f"{style}</style>\n</head>\n<body>\n<main>\n{body}\n</main>\n</body>\n</html>\n"
    shared = _encoded_stylesheet("<math" in body)  # most of the page
    return b"".join([opening.encode(errors="replace"), shared, rest.encode(errors="replace")])


@cache
def _encoded_stylesheet(math: bool) -> bytes:
    return stylesheet(math=math).encode()


@cache
def stylesheet(*, math: bool = True) -> str:
    """The CSS that `HtmlWriter`'s fragments need; with `math`, the math font is embedded in it."""
    css = (_FILES / "page.css").read_text(encoding="utf-8")
    if not math:
        return css
    font = b64encode((_FILES / "math.woff2").read_bytes()).decode()
    return (
        f"{css}/* Cut down from Latin Modern Math, under the GUST Font License. */\n"
        f'@font-face {{ font-family: "Bellmark Math"; src: url(data:font/woff2;base64,{font}); }}\n'
    )
