"""Students' feedback as PDFs, which are made only on request."""

import os
import shutil
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from ...generator import typesetting
from ...generator.pages.handout import Handout
from ...generator.pages.sizes import LARGE_FONT_SIZE, USUAL_FONT_SIZE, PageSize
from ...generator.typesetting.glyphs import ALL_FONTS, code_points
from ...templates.framework.errors import InputError
from ..grading.results import Results, StudentResult
from .feedback_content import FeedbackMaker
from .feedback_typst import FeedbackWriter

_THREADS = min(os.cpu_count() or 1, 6)


def feedback_pdfs(
    results: Results, students: Iterable[StudentResult]
) -> Iterator[tuple[StudentResult, bytes]]:
    """Yield each of `students` with their PDF. The next few are typeset while the caller uses one."""
    waiting: deque[Future[tuple[StudentResult, bytes]]] = deque()
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(_THREADS) as pool:
        typesetter = _Typesetter(results, Path(scratch))
        for result in students:
            waiting.append(pool.submit(typesetter.compile, result, typesetter.source(result)))
            if len(waiting) > 2 * _THREADS:
                yield waiting.popleft().result()
        yield from (job.result() for job in waiting)


class _Typesetter:
    def __init__(self, results: Results, root: Path) -> None:
        self._exam, self._maker, self._root = results.exam, FeedbackMaker(results), root
        shutil.copyfile(Path(typesetting.__file__).with_name("paper.typ"), root / "paper.typ")
        shutil.copyfile(Path(__file__).with_name("feedback.typ"), root / "feedback.typ")
        self._fonts = ALL_FONTS.fonts
        self._thread = threading.local()

    def source(self, result: StudentResult) -> str:
        feedback = self._maker.feedback(result)
        for question, fault in self._maker.faults.items():  # A PDF is sent once, so it must be whole.
            raise InputError(
                f"{self._exam.path}: question {question} has no wording for the feedback: {fault}"
            )
        size = PageSize(self._exam.paper, LARGE_FONT_SIZE if result.student.large_print else USUAL_FONT_SIZE)
        blank = Handout("", True, "", "", "", "", "", (), (), (), 0, size)
        source = FeedbackWriter(blank, self._root).feedback(feedback)
        # A character that no font has would be an empty box, so its number is printed.
        return source.translate({ord(lacking): code_points(lacking) for lacking in ALL_FONTS.lacking(source)})

    def compile(self, result: StudentResult, source: str) -> tuple[StudentResult, bytes]:
        own = self._thread
        if not hasattr(own, "compiler"):
            own.compiler = typst.Compiler(root=self._root, font_paths=self._fonts)
        try:
            pdf = own.compiler.compile(source.encode(errors="replace"), timestamp=0)
        except typst.TypstError as error:
            raise InputError(f"the feedback of {result.student.id} could not be typeset: {error}") from error
        assert isinstance(pdf, bytes)
        return result, pdf
