"""Reading a formula's MathML, for the Typst and plain-text writers."""

from xml.etree.ElementTree import Element, fromstring

from ..tree import Math

INVISIBLE = frozenset("\u2061\u2062\u2063")
PRIMES = {"′": 1, "″": 2, "‴": 3, "⁗": 4}
_COMBINING = {
    "ˆ": "\u0302",
    "^": "\u0302",
    "¯": "\u0304",
    "‾": "\u0305",
    "˜": "\u0303",
    "~": "\u0303",
    "˙": "\u0307",
    "¨": "\u0308",
    "ˇ": "\u030c",
    "˘": "\u0306",
    "´": "\u0301",
    "`": "\u0300",
    "→": "\u20d7",
}


def elements(math: Math) -> Element:
    return fromstring(math.mathml)


def accent_of(element: Element) -> str | None:
    """Return the combining character for the accent of an `mover` or `munder`, or None if it has none."""
    if "true" not in (element.get("accent"), element.get("accentunder")):
        return None
    mark = element[1].text or ""
    return _COMBINING.get(mark, mark)


def is_aligned(table: Element) -> bool:
    """Return whether an `mtable` is lines of equations rather than a matrix."""
    return table.get("displaystyle") == "true"
