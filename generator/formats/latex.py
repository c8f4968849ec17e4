"""A LaTeX file per paper and per set of solutions. Each names its engine on its first line."""

from pathlib import Path

from ..exam.papers import PrintRun
from ..pages.handout import Handout, write_each
from ..typesetting.glyphs import INSTALLED_FONTS, NameCheck
from ..typesetting.latex import LatexWriter
from ..typesetting.latex_text import FOREIGN, latex_text
from . import Format


def write(run: PrintRun, folder: Path) -> None:
    write_each(run, folder, ".tex", "LaTeX", _write_file)
    # The files keep every name, as another machine may have a font.
    names = NameCheck(lambda name: INSTALLED_FONTS.lacking(name) if FOREIGN in latex_text(name) else [])
    for student in filter(None, (paper.student for paper in run.papers)):
        names.can_print(student.name, student.id)
    names.report(run.note, "LaTeX files, if compiled here,")


def _write_file(handout: Handout, path: Path) -> None:
    path.write_bytes(LatexWriter(handout, path.parent).source().encode())


FORMAT = Format(write, per_student=True, separate_papers=True, extra_papers=["spare"])
