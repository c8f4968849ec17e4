"""A PDF per paper and per set of solutions, and merged files for the printer. No TeX is needed."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ...templates.framework.errors import InputError
from ..exam.layouts import Layout
from ..exam.papers import Paper, PrintRun
from ..exam.print_groups import check_split, group_names
from ..files.spreadsheet import csv_bytes
from ..pages.handout import Handout, handouts
from ..typesetting.box_places import box_rows, corner_codes, layout_of
from ..typesetting.compilers import Compilers, in_threads
from ..typesetting.glyphs import ALL_FONTS, INSTALLED_FONTS, NameCheck
from ..typesetting.merging import MergedPdf
from ..typesetting.typst import TypstWriter, with_corner_codes
from . import Format

_MERGED = "all-exams"


def write(run: PrintRun, folder: Path) -> None:
    merged_names = _merged_names(run)
    merged: dict[str, MergedPdf] = defaultdict(MergedPdf)
    layouts: list[Layout] = []
    names = NameCheck(_lacking_in_name)
    papers = {paper.code: paper for paper in run.papers}

    def jobs(typesetter: _Typesetter) -> Iterator[Callable[[], tuple[Path, Layout | None]]]:
        for handout, path in handouts(run, folder, ".pdf", "PDF"):
            paper = None if handout.is_solutions else papers[handout.code]
            yield partial(typesetter.compile, typesetter.source(names.printable(handout)), path, paper)

    with TemporaryDirectory(dir=folder) as scratch:
        for path, layout in in_threads(jobs(_Typesetter(Path(scratch), run))):
            if layout:  # A paper is merged while the next ones are typeset.
                layouts.append(layout)
                merged[merged_names[layout.paper]].add(path)
    run.keep_layouts(layouts)
    (folder / "instructor" / "boxes.csv").write_bytes(csv_bytes(box_rows(run.papers, layouts)))
    for name, pdf in merged.items():
        pdf.save(folder / "students" / f"{name}.pdf")
    names.report(run.note, "PDFs")


def _lacking_in_name(name: str) -> list[str]:
    # Typst's math font has Devanagari letters, but cannot join them into words.
    devanagari = "".join(character for character in name if "\u0900" <= character <= "\u097f")
    return ALL_FONTS.lacking(name) + INSTALLED_FONTS.lacking(devanagari)


def _merged_names(run: PrintRun) -> dict[str, str]:
    """Return, by paper code, the name of the merged file that each paper goes in."""
    names = group_names(run.exam.split_by, [(paper.kind, paper.student) for paper in run.papers])
    return {
        paper.code: f"{_MERGED}-{name}" if name else _MERGED
        for paper, name in zip(run.papers, names, strict=True)
    }


class _Typesetter:
    """Turns handouts into PDFs. `root` is an empty folder for the files that Typst reads."""

    def __init__(self, root: Path, run: PrintRun) -> None:
        self._root, self._exam, self._exam_id = root, run.exam.path, run.exam_id
        self._compilers = Compilers(root)

    def source(self, handout: Handout) -> str:
        source = TypstWriter(handout, self._root).source()
        if lacking := ALL_FONTS.lacking(source):
            listed = ", ".join(f"{character} (U+{ord(character):04X})" for character in lacking[:5])
            raise InputError(
                f"{self._exam}: no font on this machine can print {listed}; "
                "install a font that can, or change the wording"
            )
        return source

    def compile(self, source: str, path: Path, paper: Paper | None) -> tuple[Path, Layout | None]:
        """Write a PDF. Return its path and, for a student's `paper`, where its boxes were printed."""
        layout = None
        try:
            if paper:  # It is laid out twice, since its corner codes depend on its boxes.
                places = self._compilers.holding(source).query("<places>", field="value", one=True)
                layout = layout_of(self._exam_id, paper, places)
                source = with_corner_codes(source, corner_codes(layout))
            path.write_bytes(self._compilers.pdf(source))
        except RuntimeError as error:  # `query` raises it as it is, and `compile` as a `TypstError`
            raise InputError(f"{self._exam}: {path.name} could not be typeset: {error}") from error
        return path, layout


FORMAT = Format(write, per_student=True, separate_papers=True, extra_papers=["spare"], check=check_split)
