"""The content of one printed paper, or of its solutions, for the HTML, LaTeX and PDF formats."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from ...templates.framework.errors import located
from ..cores import on_every_core
from ..document.questions import counted, question_blocks, solution_blocks
from ..document.tree import Blocks, by_part
from ..document.wording.filling import markdown_blocks
from ..exam.papers import Item, Paper, PrintRun
from ..exam.settings import Exam
from ..files.filenames import safe_names
from .cutting import Placed
from .planning import Planner, Questions
from .sizes import LARGE_FONT_SIZE, USUAL_FONT_SIZE, PageSize

_HOW_TO_ANSWER = (
    "Write each answer inside its box, and fill in the circles or squares that you choose. "
    "To take an answer back, cross it out."
)
EXTRA_ROOM = "Extra room to work"


@dataclass(frozen=True)
class Section:
    """One question on a handout."""

    heading: str
    points: str
    id: str
    code: str
    placed: Sequence[Placed] = ()
    """The question's pieces, on a student's paper."""
    wording: Blocks = ()
    """The question without its boxes, in the solutions."""
    solution: Blocks = ()
    """The worked solution and key, in the solutions."""

    @property
    def continued(self) -> str:
        """The heading of a page that starts within the question."""
        return f"{self.heading}, continued"


@dataclass(frozen=True)
class Handout:
    title: str
    is_solutions: bool
    name: str
    id: str
    """The student's id. The name and id are empty on a paper where the student writes them in."""
    label: str
    """The name of a version or spare; empty on a student's own paper."""
    code: str
    summary: str
    cover: Blocks
    instructions: Blocks
    sections: Sequence[Section]
    extra_pages: int
    size: PageSize

    @property
    def fields(self) -> list[tuple[str, str]]:
        """The caption and text of each field under the title. An empty text is a line to write on."""
        fields = [("Name", self.name), ("ID", self.id)]
        return [field for field in fields if field[1] or not self.is_solutions]

    @property
    def large_print(self) -> bool:
        return self.size.font_size == LARGE_FONT_SIZE

    @property
    def how_to_answer(self) -> str:
        return "" if self.is_solutions else _HOW_TO_ANSWER

    @property
    def subtitle(self) -> str:
        return " · ".join(filter(None, (self.label, self.summary)))

    @property
    def recipient(self) -> str:
        """The student or label that the footer of each page names."""
        return " · ".join(filter(None, (self.name, self.id, self.label)))


def write_each(
    run: PrintRun, folder: Path, suffix: str, label: str, write: Callable[[Handout, Path], None]
) -> None:
    """Call `write` for each of `handouts`, on every core."""
    pages, paths = _Pages(run), _paths(run, folder, suffix)

    def write_both(paper: Paper) -> None:
        for handout, path in zip(pages.of(paper), paths[paper.code], strict=True):
            write(handout, path)

    written = on_every_core(write_both, run.papers, variants=sum(len(paper.items) for paper in run.papers))
    list(run.progress(written, len(run.papers), label))


def handouts(run: PrintRun, folder: Path, suffix: str, label: str) -> Iterator[tuple[Handout, Path]]:
    """Yield each paper and then its solutions, with the path to write. `label` names the progress bar."""
    pages, paths = _Pages(run), _paths(run, folder, suffix)
    for paper in run.progress(run.papers, len(run.papers), label):
        yield from zip(pages.of(paper), paths[paper.code], strict=True)


def papers_and_solutions(run: PrintRun) -> Iterator[tuple[Handout, Handout]]:
    return map(_Pages(run).of, run.papers)


def _paths(run: PrintRun, folder: Path, suffix: str) -> dict[str, list[Path]]:
    """Make the folders, and return the paths of each paper and its solutions, by the paper's code."""
    folders = folder / "students", folder / "instructor" / "solutions"
    for one in folders:
        one.mkdir(parents=True, exist_ok=True)
    names = safe_names(paper.recipient for paper in run.papers)
    return {paper.code: [one / (names[paper.recipient] + suffix) for one in folders] for paper in run.papers}


class _Pages:
    def __init__(self, run: PrintRun) -> None:
        self._exam = exam = run.exam
        with located(f"{exam.path}: cover"):
            self._cover = markdown_blocks(exam.cover)
        with located(f"{exam.path}: instructions"):
            self._instructions = markdown_blocks(exam.instructions)
        earliest = [_questions(exam, paper) for paper in run.earliest or run.papers]
        self._planners = {
            size: Planner(size, self._instructions, bool(self._cover), earliest)
            for size in {_size(exam, paper) for paper in run.papers}
        }

    def of(self, paper: Paper) -> tuple[Handout, Handout]:
        """Return the paper and its solutions."""
        exam, student = self._exam, paper.student
        questions, size = _questions(exam, paper), _size(exam, paper)
        plan, headings = self._planners[size].plan(questions), _headings(paper)
        total = sum((item.question.points for item in paper.items), Fraction(0))
        label = f"Version {paper.recipient}" if paper.kind == "version" else paper.recipient
        handout = Handout(
            title=exam.title,
            is_solutions=False,
            name=" ".join(student.name.split()) if student else "",
            id=student.id if student else "",
            label="" if student else label,
            code=paper.code,
            summary=f"{counted(len(questions), 'question')}, {counted(total, 'point')}",
            cover=self._cover,
            instructions=self._instructions,
            sections=[
                replace(one, placed=placed) for one, placed in zip(headings, plan.questions, strict=True)
            ],
            extra_pages=plan.extra_pages,
            size=size,
        )
        solved = [
            replace(one, wording=_without_boxes(blocks), solution=_solution(exam, item))
            for one, (item, blocks) in zip(headings, questions, strict=True)
        ]
        return handout, replace(
            handout,
            title=f"{exam.title}: solutions",
            is_solutions=True,
            cover=(),
            instructions=(),
            sections=solved,
            extra_pages=0,
        )


def _size(exam: Exam, paper: Paper) -> PageSize:
    is_large = paper.student and paper.student.large_print
    return PageSize(exam.paper, LARGE_FONT_SIZE if is_large else USUAL_FONT_SIZE)


def _headings(paper: Paper) -> list[Section]:
    return [
        Section(
            f"Question {number}" if item.title == "Question" else f"{number}. {item.title}",
            counted(item.question.points, "point"),
            item.question.id,
            item.code,
        )
        for number, item in enumerate(paper.items, 1)
    ]


def _questions(exam: Exam, paper: Paper) -> Questions:
    questions: list[tuple[Item, Blocks]] = []
    for item in paper.items:
        with located(f"{exam.path}: question {item.question.id}"):
            questions.append((item, question_blocks(item.variant, item.question.wording)))
    return questions


def _solution(exam: Exam, item: Item) -> Blocks:
    with located(f"{exam.path}: question {item.question.id}"):
        return solution_blocks(item.variant)


def _without_boxes(blocks: Blocks) -> Blocks:
    return [block for lead, asked in by_part(blocks) for block in (*lead, *asked.headed)]
