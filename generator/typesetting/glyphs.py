"""Which characters the fonts on this machine can print."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from ..document.handout import Handout
from ..figures.typst import string

_printable: dict[str, bool] = {}


@cache
def fonts() -> Any:
    """Typst's own, and those that are installed."""
    import typst

    return typst.Fonts()


def unprintable(text: str) -> list[str]:
    """The characters of `text` that no font has."""
    if text.isascii():
        return []
    unusual = sorted(character for character in set(text) if not character.isascii())
    _find_out([character for character in unusual if character not in _printable])
    return [character for character in unusual if not _printable[character]]


def _find_out(characters: Sequence[str]) -> None:
    if not characters or _prints(" ".join(characters)):
        _printable.update(dict.fromkeys(characters, True))
    elif len(characters) == 1:
        _printable[characters[0]] = False
    else:
        _find_out(characters[::2])
        _find_out(characters[1::2])


def _prints(text: str) -> bool:
    """Typst prints a box for a missing glyph without a word, except under a PDF standard that forbids it."""
    import typst

    source = f'#set document(title: "-")\n#{string(text)}'
    try:
        typst.compile(source.encode(errors="replace"), font_paths=fonts(), pdf_standards=["ua-1"])
    except typst.TypstError:
        return False
    return True


def code_points(text: str) -> str:
    """For text that cannot be printed as it is."""
    return "".join(character if character.isascii() else f"[U+{ord(character):04X}]" for character in text)


class NameCheck:
    """Prints the id in place of a name that no font has, and remembers whose."""

    def __init__(self) -> None:
        self._ids: dict[str, None] = {}

    def printable(self, handout: Handout) -> Handout:
        if not unprintable(handout.name + handout.id):
            return handout
        self._ids[handout.id] = None
        shown_id = code_points(handout.id) if unprintable(handout.id) else handout.id
        return replace(handout, id=shown_id, name=shown_id if unprintable(handout.name) else handout.name)

    def report(self, note: Callable[[str], None], files: str) -> None:
        if self._ids:
            note(
                f"No font on this machine can print the names of these students, so their {files} show "
                f"the id instead: {', '.join(self._ids)}. Install a font for their script, such as Noto, "
                "and build again."
            )
