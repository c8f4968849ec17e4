"""Which characters the fonts on this machine can print."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ..figures.typst import string
from ..pages.handout import Handout

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


class FontSet:
    """The installed fonts, with or without the fonts that come with Typst."""

    def __init__(self, *, with_typsts_own: bool) -> None:
        self._with_typsts_own = with_typsts_own
        self._printable: dict[str, bool] = {}

    @cached_property
    def fonts(self) -> Any:
        import typst

        return typst.Fonts(include_embedded_fonts=self._with_typsts_own)

    def lacking(self, text: str) -> list[str]:
        """Return the characters of `text` that none of the fonts has."""
        unusual = sorted(set(_NOT_ASCII.findall(text)))
        self._find_out([character for character in unusual if character not in self._printable])
        return [character for character in unusual if not self._printable[character]]

    def _find_out(self, characters: Sequence[str]) -> None:
        if not characters or self._prints(" ".join(characters)):
            self._printable.update(dict.fromkeys(characters, True))
        elif len(characters) == 1:
            self._printable[characters[0]] = False
        else:
            self._find_out(characters[::2])
            self._find_out(characters[1::2])

    def _prints(self, text: str) -> bool:
        """Return whether the fonts have all of `text`. Typst reports a missing glyph only under PDF/UA."""
        import typst

        families = self.fonts.families()
        if not families:
            return False
        # These are paper.typ's fonts, and one that surely exists: with no font, Typst reports nothing.
        listed = f'("Libertinus Serif", "New Computer Modern Math", {string(families[0])})'
        source = f'#set document(title: "-")\n#text(font: {listed}, {string(text)})'
        try:
            typst.compile(source.encode(errors="replace"), font_paths=self.fonts, pdf_standards=["ua-1"])
        except typst.TypstError:
            return False
        return True


ALL_FONTS, INSTALLED_FONTS = FontSet(with_typsts_own=True), FontSet(with_typsts_own=False)


def code_points(text: str) -> str:
    """Write each character outside ASCII as [U+XXXX], for text that no font can print."""
    return "".join(character if character.isascii() else f"[U+{ord(character):04X}]" for character in text)


class NameCheck:
    """Prints the id in place of a name that no font has, and remembers those students."""

    def __init__(self, lacking: Callable[[str], Sequence[str]]) -> None:
        self._lacking = lacking
        self._ids: dict[str, None] = {}

    def can_print(self, name: str, id: str) -> bool:
        if self._lacking(name + id):
            self._ids[id] = None
        return id not in self._ids

    def printable(self, handout: Handout) -> Handout:
        if self.can_print(handout.name, handout.id):
            return handout
        shown_id = code_points(handout.id) if self._lacking(handout.id) else handout.id
        return replace(handout, id=shown_id, name=shown_id if self._lacking(handout.name) else handout.name)

    def report(self, note: Callable[[str], None], files: str) -> None:
        if self._ids:
            note(
                f"No font on this machine can print the names of these students, so their {files} show "
                f"the id instead: {', '.join(self._ids)}. Install a font for their script, such as Noto, "
                "and build again."
            )
