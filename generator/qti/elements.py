"""A quiz's questions as QTI 1.2 XML."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from html import escape
from typing import NamedTuple

from ...graders import format_number
from ...templates.rounding import rounded
from .questions import QuizQuestion

_RESPONSE = "response1"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_OUTCOMES = '<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>'


class _Asked(NamedTuple):
    """The XML that depends on the type of question."""

    responses: str
    conditions: Sequence[str]
    """Each lacks its closing tag, so that feedback can be added to it."""


def xml_text(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text), quote=False)


def xml_attribute(text: str) -> str:
    """To stand between double quotes."""
    return xml_text(text).replace('"', "&quot;")


def points_text(points: Fraction) -> str:
    return format_number(rounded(points, 6))


def metadata(fields: Mapping[str, str]) -> str:
    entries = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry></qtimetadatafield>"
        for label, entry in fields.items()
    )
    return f"<qtimetadata>{entries}</qtimetadata>"


def selection(pick: int, points: Fraction) -> str:
    return (
        f"<selection_ordering><selection><selection_number>{pick}</selection_number>"
        f"<selection_extension><points_per_item>{points_text(points)}</points_per_item></selection_extension>"
        "</selection></selection_ordering>"
    )


def item_element(question: QuizQuestion) -> str:
    asked = (_blanks if question.blanks else _choices if question.choices else _typed)(question)
    conditions, general, opening = (
        list(asked.conditions),
        question.feedback.general,
        question.feedback.opening,
    )
    if general:
        conditions.insert(0, _otherwise(go_on=True) + _display("general_fb"))
    if opening:
        conditions[-1] += _display("correct_fb")
        conditions.append(_otherwise(go_on=True) + _display("general_incorrect_fb"))
    texts = {"general_fb": general, "correct_fb": opening, "general_incorrect_fb": opening}
    feedback = "".join(
        f'<itemfeedback ident="{ident}"><flow_mat>{_material(html)}</flow_mat></itemfeedback>'
        for ident, html in texts.items()
        if html
    )
    fields = {"question_type": question.kind, "points_possible": points_text(question.points)}
    scoring = "".join([f"{condition}</respcondition>" for condition in conditions])
    return (
        f'<item ident="{xml_attribute(question.ident)}" title="{xml_attribute(question.title)}">'
        f"<itemmetadata>{metadata(fields)}</itemmetadata>"
        f"<presentation>{_material(question.stem)}{asked.responses}</presentation>"
        f"<resprocessing>{_OUTCOMES}{scoring}</resprocessing>{feedback}</item>\n"
    )


def _blanks(question: QuizQuestion) -> _Asked:
    responses: list[str] = []
    conditions: list[str] = []
    first, share = 1001, f"{100 / len(question.blanks):.2f}"
    for name, texts in question.blanks.items():
        labels = "".join(_accepted(texts, first))
        responses.append(
            f'<response_lid ident="response_{name}" rcardinality="Single">'
            f'<material><mattext texttype="text/plain">{name}</mattext></material>'
            f"<render_choice>{labels}</render_choice></response_lid>"
        )
        conditions.append(
            f'<respcondition><conditionvar><varequal respident="response_{name}">{first}</varequal>'
            f'</conditionvar><setvar action="Add" varname="SCORE">{share}</setvar>'
        )
        first += len(texts)
    return _Asked("".join(responses), conditions)


def _accepted(texts: Sequence[str], first: int) -> list[str]:
    return [
        f'<response_label ident="{ident}"><material><mattext>{text}</mattext></material></response_label>'
        for ident, text in enumerate(_escaped(tuple(texts)), first)
    ]


@lru_cache(maxsize=4096)
def _escaped(texts: tuple[str, ...]) -> list[str]:
    return list(map(xml_text, texts))


def _choices(question: QuizQuestion) -> _Asked:
    several = question.kind == "multiple_answers_question"
    labels = test = ""
    for ident, choice in enumerate(question.choices, 1001):
        labels += f'<response_label ident="{ident}">{_material(choice.html)}</response_label>'
        ticked = f'<varequal respident="{_RESPONSE}">{ident}</varequal>'
        test += ticked if choice.right else f"<not>{ticked}</not>" if several else ""
    return _Asked(
        f'<response_lid ident="{_RESPONSE}" rcardinality="{"Multiple" if several else "Single"}">'
        f"<render_choice>{labels}</render_choice></response_lid>",
        [_full_marks(f"<and>{test}</and>" if several else test)],
    )


def _typed(question: QuizQuestion) -> _Asked:
    if question.bounds:
        low, high = question.bounds
        test = (
            f'<vargte respident="{_RESPONSE}">{low}</vargte><varlte respident="{_RESPONSE}">{high}</varlte>'
        )
        editor, kind, condition = "", ' fibtype="Decimal"', _full_marks(test)
    else:
        editor, kind, condition = "" if question.rich_text else ' rce="No"', "", _otherwise(go_on=False)
    return _Asked(
        f'<response_str ident="{_RESPONSE}" rcardinality="Single"{editor}>'
        f'<render_fib{kind}><response_label ident="answer1"/></render_fib></response_str>',
        [condition],
    )


def _material(html: str) -> str:
    return f'<material><mattext texttype="text/html">{xml_text(html)}</mattext></material>'


def _full_marks(test: str) -> str:
    return (
        f'<respcondition continue="No"><conditionvar>{test}</conditionvar>'
        '<setvar action="Set" varname="SCORE">100</setvar>'
    )


def _otherwise(*, go_on: bool) -> str:
    return f'<respcondition continue="{"Yes" if go_on else "No"}"><conditionvar><other/></conditionvar>'


def _display(feedback: str) -> str:
    return f'<displayfeedback feedbacktype="Response" linkrefid="{feedback}"/>'
