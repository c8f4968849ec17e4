"""A quiz as a zip file, written one question at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from io import TextIOWrapper
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from ..exam import CanvasSettings
from .elements import item_element, metadata, points_text, selection, xml_attribute, xml_text
from .pictures import Pictures
from .questions import QuizQuestion

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_MANIFEST = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_QUICK_COMPRESSION = 2


@dataclass(frozen=True)
class Section:
    title: str
    points: Fraction
    """For each question."""
    pick: int | None
    """How many of its questions a student gets; None for questions that stand outside any group."""
    questions: Iterable[QuizQuestion]


@dataclass(frozen=True)
class Quiz:
    ident: str
    title: str
    description: str
    """HTML."""
    points: Fraction
    settings: CanvasSettings | None
    """None for a practice quiz: no grade, no limits, and the answers shown at once."""
    sections: Sequence[Section]


def write_package(path: Path, quiz: Quiz, pictures: Pictures) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Canvas ignores the settings unless their folder is named like the quiz.
    questions, settings = f"{quiz.ident}/{quiz.ident}.xml", f"{quiz.ident}/assessment_meta.xml"
    # `open` leaves an entry undated, so that the same exam gives the same bytes.
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=_QUICK_COMPRESSION) as archive:

        def write_xml(name: str, pieces: Iterable[str]) -> None:
            with TextIOWrapper(archive.open(name, "w"), encoding="utf-8", newline="") as stream:
                stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
                stream.writelines(pieces)

        write_xml(questions, _questions(quiz))
        write_xml(settings, _settings(quiz))
        for name, data in pictures.files():
            with archive.open(name, "w") as file:
                file.write(data)
        write_xml("imsmanifest.xml", _manifest(quiz.ident, questions, settings, pictures.paths))


def _questions(quiz: Quiz) -> Iterator[str]:
    yield f'<questestinterop xmlns="{_QTI}">'
    yield f'<assessment ident="{quiz.ident}" title="{xml_attribute(quiz.title)}">'
    yield f'{metadata(_limits(quiz.settings))}<section ident="root_section">\n'
    for number, section in enumerate(quiz.sections, 1):
        items = map(item_element, section.questions)
        if section.pick is None:
            yield from items
        else:
            yield f'<section ident="{quiz.ident}_g{number}" title="{xml_attribute(section.title)}">'
            yield selection(section.pick, section.points)
            yield from items
            yield "</section>"
    yield "</section></assessment></questestinterop>\n"


def _limits(settings: CanvasSettings | None) -> dict[str, str]:
    if settings is None:
        return {"cc_maxattempts": "unlimited"}
    timed = {"qmd_timelimit": str(settings.time_limit)} if settings.time_limit else {}
    return {"cc_maxattempts": str(settings.attempts), **timed}


def _settings(quiz: Quiz) -> Iterator[str]:
    graded = quiz.settings
    yield f'<quiz xmlns="{_CANVAS}" identifier="{quiz.ident}">\n'
    yield from _fields(
        title=quiz.title,
        description=quiz.description,
        quiz_type="assignment" if graded else "practice_quiz",
        points_possible=points_text(quiz.points),
        scoring_policy=f"keep_{graded.keep}" if graded else "keep_highest",
        allowed_attempts=str(graded.attempts) if graded else "-1",
        time_limit=str(graded.time_limit) if graded and graded.time_limit else None,
        shuffle_answers="false",
        hide_results="always" if graded else None,
        show_correct_answers="false" if graded else "true",
        available="false",
    )
    if graded:
        yield f'<assignment identifier="{quiz.ident}_assignment">\n'
        yield from _fields(
            title=quiz.title,
            workflow_state="unpublished",
            quiz_identifierref=quiz.ident,
            points_possible=points_text(quiz.points),
            grading_type="points",
            submission_types="online_quiz",
        )
        # Hiding the results still shows the total. Only this holds it back.
        yield "<post_policy><post_manually>true</post_manually></post_policy>\n</assignment>\n"
    yield "</quiz>\n"


def _fields(**texts: str | None) -> Iterator[str]:
    return (f"<{name}>{xml_text(text)}</{name}>\n" for name, text in texts.items() if text is not None)


def _manifest(ident: str, questions: str, settings: str, pictures: Iterable[str]) -> Iterator[str]:
    yield (
        f'<manifest xmlns="{_MANIFEST}" identifier="{ident}_manifest">\n'
        "<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>\n"
        "<organizations/>\n<resources>\n"
        f'<resource identifier="{ident}" type="imsqti_xmlv1p2">'
        f'<file href="{questions}"/><dependency identifierref="{ident}_meta"/></resource>\n'
    )
    files = [(f"{ident}_meta", _SETTINGS_TYPE, settings)]
    files += [(Path(path).stem, "webcontent", path) for path in pictures]
    for identifier, kind, path in files:
        yield f'<resource identifier="{identifier}" type="{kind}" href="{path}">'
        yield f'<file href="{path}"/></resource>\n'
    yield "</resources>\n</manifest>\n"
