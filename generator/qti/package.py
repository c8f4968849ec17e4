"""A quiz as a zip file, written one question at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from lxml.etree import Element, tostring, xmlfile

from ..exam.settings import CanvasSettings
from .elements import Node, add, item_element, metadata, qti_points, selection, xml_text
from .pictures import Pictures
from .questions import QuizQuestion

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_MANIFEST = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_NEW_QUIZZES_HIDES_RESULTS = {
    "result_view_restricted": "true",
    "display_items": "false",
    "display_item_correct_answer": "false",
    "display_item_feedback": "false",
    "display_item_response": "false",
    "display_item_response_correctness": "false",
    "display_points_awarded": "false",
    "display_points_possible": "false",
}
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


@dataclass(frozen=True)
class QuizSection:
    title: str
    points: Fraction
    """The points of each question."""
    pick: int | None
    """How many of the questions a student gets; None for questions that stand outside any group."""
    questions: Iterable[QuizQuestion]


@dataclass(frozen=True)
class Quiz:
    ident: str
    title: str
    description: str
    """The instructions, as HTML."""
    points: Fraction
    settings: CanvasSettings | None
    """A graded quiz's settings. None makes a practice quiz: no grade, no limits, answers shown at once."""
    sections: Sequence[QuizSection]
    shuffle: bool = False
    """Whether New Quizzes is to shuffle the questions. Classic has no such setting."""


def write_package(path: Path, quiz: Quiz, pictures: Pictures) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Canvas ignores the settings unless their folder is named like the quiz.
    questions, settings = f"{quiz.ident}/{quiz.ident}.xml", f"{quiz.ident}/assessment_meta.xml"
    with ZipFile(path, "w") as archive:
        with archive.open(_entry(questions), "w") as stream:
            _write_questions(stream, quiz)
        archive.writestr(_entry(settings), _document(_settings(quiz)))
        for name, data in pictures.files():
            archive.writestr(_entry(name, ZIP_STORED), data)
        manifest = _manifest(quiz.ident, questions, settings, pictures.paths)
        archive.writestr(_entry("imsmanifest.xml"), _document(manifest))


def _entry(name: str, compression: int = ZIP_DEFLATED) -> ZipInfo:
    """Return a zip entry with no date, so that the same exam gives the same bytes."""
    entry = ZipInfo(name)
    entry.compress_type, entry.external_attr = compression, 0o644 << 16
    return entry


def _document(root: Node) -> bytes:
    return tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _write_questions(stream: IO[bytes], quiz: Quiz) -> None:
    with xmlfile(stream, encoding="UTF-8") as xml:
        xml.write_declaration()
        with (
            xml.element("questestinterop", xmlns=_QTI),
            xml.element("assessment", ident=quiz.ident, title=xml_text(quiz.title)),
        ):
            xml.write(metadata(_limits(quiz.settings)))
            with xml.element("section", ident="root_section"):
                for number, section in enumerate(quiz.sections, 1):
                    items = map(item_element, section.questions)
                    if section.pick is None:
                        xml.write(*items)
                        continue
                    with xml.element(
                        "section", ident=f"{quiz.ident}_g{number}", title=xml_text(section.title)
                    ):
                        xml.write(selection(section.pick, section.points))
                        for item in items:
                            xml.write(item, "\n")


def _limits(settings: CanvasSettings | None) -> dict[str, str]:
    if settings is None:
        return {"cc_maxattempts": "unlimited"}
    timed = {"qmd_timelimit": str(settings.time_limit)} if settings.time_limit else {}
    return {"cc_maxattempts": str(settings.attempts), **timed}


def _settings(quiz: Quiz) -> Node:
    graded = quiz.settings
    root = Element("quiz", xmlns=_CANVAS, identifier=quiz.ident)
    fields = {
        "title": quiz.title,
        "description": quiz.description,
        "quiz_type": "assignment" if graded else "practice_quiz",
        "points_possible": qti_points(quiz.points),
        "scoring_policy": f"keep_{graded.keep}" if graded else "keep_highest",
        "allowed_attempts": str(graded.attempts) if graded else "-1",
        "time_limit": str(graded.time_limit) if graded and graded.time_limit else None,
        "shuffle_questions": "true" if quiz.shuffle else "false",
        "shuffle_answers": "false",
        "hide_results": "always" if graded else None,
        "show_correct_answers": "false" if graded else "true",
        "available": "false",
        **(_NEW_QUIZZES_HIDES_RESULTS if graded else {}),
    }
    for name, value in fields.items():
        if value is not None:
            add(root, name, value)
    if graded:
        assignment = add(root, "assignment", identifier=f"{quiz.ident}_assignment")
        add(assignment, "title", quiz.title)
        add(assignment, "workflow_state", "unpublished")
        add(assignment, "quiz_identifierref", quiz.ident)
        add(assignment, "points_possible", qti_points(quiz.points))
        add(assignment, "grading_type", "points")
        add(assignment, "submission_types", "online_quiz")
        # Hiding the results still shows the total. Only manual posting hides the total.
        add(assignment, "post_policy/post_manually", "true")
    return root


def _manifest(ident: str, questions: str, settings: str, pictures: Iterable[str]) -> Node:
    root = Element("manifest", xmlns=_MANIFEST, identifier=f"{ident}_manifest")
    about = add(root, "metadata")
    add(about, "schema", "IMS Content")
    add(about, "schemaversion", "1.1.3")
    add(root, "organizations")
    resources = add(root, "resources")
    quiz = add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
    add(quiz, "file", href=questions)
    add(quiz, "dependency", identifierref=f"{ident}_meta")
    files = [(f"{ident}_meta", _SETTINGS_TYPE, settings)]
    files += [(Path(path).stem, "webcontent", path) for path in pictures]
    for identifier, kind, path in files:
        add(add(resources, "resource", identifier=identifier, type=kind, href=path), "file", href=path)
    return root
