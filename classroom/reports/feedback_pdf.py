"""Students' feedback as PDFs, which are made only on request."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from ...generator.pages.handout import Handout
from ...generator.pages.sizes import LARGE_FONT_SIZE, USUAL_FONT_SIZE, PageSize
from ...generator.typesetting.compilers import Compilers, in_threads
from ...generator.typesetting.glyphs import ALL_FONTS, code_points
from ...templates.framework.errors import InputError
from ..grading.results import Results, StudentResult
from .feedback_content import FeedbackMaker
from .feedback_typst import FeedbackWriter


def feedback_pdfs(
    results: Results, students: Iterable[StudentResult]
) -> Iterator[tuple[StudentResult, bytes]]:
    """Yield each of `students` with their PDF. The next few are typeset while the caller uses one."""
    with TemporaryDirectory() as scratch:
        typesetter = _Typesetter(results, Path(scratch))
        yield from in_threads(partial(typesetter.compile, one, typesetter.source(one)) for one in students)


class _Typesetter:
    def __init__(self, results: Results, root: Path) -> None:
        self._exam, self._maker, self._root = results.exam, FeedbackMaker(results), root
        self._compilers = Compilers(root, Path(__file__).with_name("feedback.typ"))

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
        try:
            return result, self._compilers.pdf(source)
        except typst.TypstError as error:
            raise InputError(f"the feedback of {result.student.id} could not be typeset: {error}") from error
