"""A PDF per paper and per set of solutions, and merged files for the printer. No TeX is needed."""

import os
import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from ...templates.framework.errors import InputError
from .. import typesetting
from ..exam.layouts import Layout
from ..exam.papers import Paper, PrintRun
from ..exam.print_groups import check_split, group_names
from ..files.spreadsheet import csv_bytes
from ..pages.handout import Handout, handouts
from ..typesetting.box_places import box_rows, corner_codes, layout_of
from ..typesetting.glyphs import ALL_FONTS, INSTALLED_FONTS, NameCheck
from ..typesetting.merging import merge
from ..typesetting.typst import TypstWriter, with_corner_codes
from . import Format

_THREADS = min(os.cpu_count() or 1, 6)
_MERGED = "all-exams"


def write(run: PrintRun, folder: Path) -> None:
    merged_names = _merged_names(run)
    to_merge: dict[str, list[Path]] = {}
    names = NameCheck(_lacking_in_name)
    waiting: deque[Future[None]] = deque()
    papers = {paper.code: paper for paper in run.papers}
    # Typst does three quarters of the work and releases Python's lock, so threads share it between cores.
    with TemporaryDirectory(dir=folder) as scratch, ThreadPoolExecutor(_THREADS) as pool:
        typesetter = _Typesetter(Path(scratch), run)
        for handout, path in handouts(run, folder, ".pdf", "PDF"):
            source = typesetter.source(names.printable(handout))
            paper = None if handout.is_solutions else papers[handout.code]
            waiting.append(pool.submit(typesetter.compile, source, path, paper))
            if len(waiting) > 2 * _THREADS:  # few sources are held in memory, and an error shows early
                waiting.popleft().result()
            if not handout.is_solutions:
                to_merge.setdefault(merged_names[handout.code], []).append(path)
        for job in waiting:
            job.result()
    layouts = [typesetter.layouts[code] for code in papers]
    run.keep_layouts(layouts)
    (folder / "instructor" / "boxes.csv").write_bytes(csv_bytes(box_rows(run.papers, layouts)))
    for name, paths in to_merge.items():
        merge(paths, folder / "students" / f"{name}.pdf")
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
        self.layouts: dict[str, Layout] = {}
        """Where each paper's boxes were printed, by the paper's code."""
        (root / "paper.typ").write_bytes((Path(typesetting.__file__).parent / "paper.typ").read_bytes())
        self._fonts = ALL_FONTS.fonts
        self._thread = threading.local()

    def source(self, handout: Handout) -> str:
        source = TypstWriter(handout, self._root).source()
        if lacking := ALL_FONTS.lacking(source):
            listed = ", ".join(f"{character} (U+{ord(character):04X})" for character in lacking[:5])
            raise InputError(
                f"{self._exam}: no font on this machine can print {listed}; "
                "install a font that can, or change the wording"
            )
        return source

    def compile(self, source: str, path: Path, paper: Paper | None) -> None:
        """Write a PDF. A student's `paper` is laid out twice: its corner codes depend on its boxes."""
        own = self._thread
        # Each thread keeps its compiler: a new compiler for each file makes a build a third slower.
        if not hasattr(own, "compiler"):
            own.file = self._root / f"{threading.get_ident()}.typ"  # Typst queries only a source in a file
            own.file.touch()
            own.compiler = typst.Compiler(own.file, root=self._root, font_paths=self._fonts)
        try:
            own.file.write_bytes(source.encode())
            if paper:
                places = own.compiler.query("<places>", field="value", one=True)
                layout = self.layouts[paper.code] = layout_of(self._exam_id, paper, places)
                own.file.write_bytes(with_corner_codes(source, corner_codes(layout)).encode())
            pdf = own.compiler.compile(timestamp=0)
        except RuntimeError as error:  # `query` raises it as it is, and `compile` as a `TypstError`
            raise InputError(f"{self._exam}: {path.name} could not be typeset: {error}") from error
        assert isinstance(pdf, bytes)
        path.write_bytes(pdf)


FORMAT = Format(write, per_student=True, separate_papers=True, extra_papers=["spare"], check=check_split)
