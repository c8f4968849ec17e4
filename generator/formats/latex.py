"""A LaTeX file per paper and per set of solutions. Each names its engine on its first line."""

from pathlib import Path

from ..exam.papers import PrintRun
from ..pages.handout import handouts
from ..typesetting.glyphs import INSTALLED_FONTS, NameCheck
from ..typesetting.latex import LatexWriter
from ..typesetting.latex_text import FOREIGN, latex_text
from . import Format


def write(run: PrintRun, folder: Path) -> None:
    names = NameCheck(lambda name: INSTALLED_FONTS.lacking(name) if FOREIGN in latex_text(name) else [])
    for handout, path in handouts(run, folder, ".tex", "LaTeX"):
        # This call only notes the student. The file keeps the name, as another machine may have a font.
        names.printable(handout)
        path.write_bytes(LatexWriter(handout, path.parent).source().encode())
    names.report(run.note, "LaTeX files, if compiled here,")


FORMAT = Format(write, per_student=True, separate_papers=True, extra_papers=["spare"])
