"""A quiz's questions as QTI 1.2 elements."""

import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import count

from lxml.etree import Element, SubElement, _Element  # pyright: ignore[reportPrivateUsage]

from ...graders import format_number
from ...templates.framework.rounding import rounded
from .questions import Feedback, QuizQuestion

Node = _Element  # lxml has no public name for the type of an element
_RESPONSE = "response1"
_TYPED_TEXT = {"scoring_algorithm": "TextInChoices", "answer_type": "openEntry"}
"""New Quizzes' own defaults. Unless they are written, its parser searches the whole quiz for each blank."""
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_text(text: str) -> str:
    return _NOT_XML.sub(" ", text)


def qti_points(points: Fraction) -> str:
    """Write points for an LMS to compute with: to six decimals, where reports for people show four."""
    return format_number(rounded(points, 6))


def add(parent: Node, path: str, text: str | None = None, **attributes: str) -> Node:
    """Add nested elements, such as "a/b", and return the innermost, which gets the text and attributes."""
    *outer, tag = path.split("/")
    for name in outer:
        parent = SubElement(parent, name)
    element = SubElement(parent, tag, attributes)
    element.text = text and xml_text(text)
    return element


def metadata(fields: Mapping[str, str]) -> Node:
    element = Element("qtimetadata")
    for label, entry in fields.items():
        field = SubElement(element, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)
    return element


def selection(pick: int, points: Fraction) -> Node:
    ordering = Element("selection_ordering")
    chosen = SubElement(ordering, "selection")
    add(chosen, "selection_number", str(pick))
    add(chosen, "selection_extension/points_per_item", qti_points(points))
    return ordering


def item_element(question: QuizQuestion) -> Node:
    item = Element("item", ident=question.ident, title=xml_text(question.title))
    fields = {"question_type": question.kind, "points_possible": qti_points(question.points)}
    add(item, "itemmetadata").append(metadata(fields))
    shown = add(item, "presentation")
    add(shown, "material/mattext", question.stem, texttype="text/html")
    scoring = add(item, "resprocessing")
    add(scoring, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    if question.feedback.general:
        _show_feedback(scoring, "general_fb")
    if question.blanks:
        _blanks(question, shown, scoring)
    elif question.choices:
        _choices(question, shown, scoring)
    else:
        _typed(question, shown, scoring)
    _feedback(item, scoring, question.feedback)
    return item


def _blanks(question: QuizQuestion, shown: Node, scoring: Node) -> None:
    idents = map(str, count(1001))
    share = f"{100 / len(question.blanks):.2f}"
    matching = _TYPED_TEXT if question.kind == "fill_in_multiple_blanks_question" else {}
    for name, texts in question.blanks.items():
        response = add(shown, "response_lid", ident=f"response_{name}", rcardinality="Single")
        add(response, "material/mattext", name, texttype="text/plain")
        labels = add(response, "render_choice")
        for text, ident in zip(texts, idents, strict=False):
            add(add(labels, "response_label", ident=ident, **matching), "material/mattext", text)
        condition, right = add(scoring, "respcondition"), labels[question.right_entries.get(name, 0)]
        add(condition, "conditionvar/varequal", right.get("ident"), respident=f"response_{name}")
        add(condition, "setvar", share, action="Add", varname="SCORE")


def _choices(question: QuizQuestion, shown: Node, scoring: Node) -> None:
    several = question.kind == "multiple_answers_question"
    response = add(shown, "response_lid", ident=_RESPONSE, rcardinality="Multiple" if several else "Single")
    labels = add(response, "render_choice")
    test = _full_marks(scoring)
    test = add(test, "and") if several else test
    for ident, choice in zip(map(str, count(1001)), question.choices, strict=False):
        add(add(labels, "response_label", ident=ident), "material/mattext", choice.html, texttype="text/html")
        if choice.right or several:
            add(test, "varequal" if choice.right else "not/varequal", ident, respident=_RESPONSE)


def _typed(question: QuizQuestion, shown: Node, scoring: Node) -> None:
    response = add(shown, "response_str", ident=_RESPONSE, rcardinality="Single")
    box = add(response, "render_fib")
    add(box, "response_label", ident="answer1")
    if question.bounds:
        box.set("fibtype", "Decimal")
        test = _full_marks(scoring)
        for tag, bound in zip(("vargte", "varlte"), question.bounds, strict=True):
            add(test, tag, bound, respident=_RESPONSE)
        return
    if not question.rich_text:
        response.set("rce", "No")
    add(_condition(scoring, go_on=False), "conditionvar/other")


def _condition(scoring: Node, *, go_on: bool) -> Node:
    return add(scoring, "respcondition", **{"continue": "Yes" if go_on else "No"})


def _full_marks(scoring: Node) -> Node:
    """Add a condition that gives full marks, and return its empty test for the caller to fill in."""
    condition = _condition(scoring, go_on=False)
    test = add(condition, "conditionvar")
    add(condition, "setvar", "100", action="Set", varname="SCORE")
    return test


def _show_feedback(scoring: Node, ident: str) -> None:
    condition = _condition(scoring, go_on=True)
    add(condition, "conditionvar/other")
    add(condition, "displayfeedback", feedbacktype="Response", linkrefid=ident)


def _feedback(item: Node, scoring: Node, feedback: Feedback) -> None:
    if feedback.opening:
        scored = scoring.findall("respcondition[setvar]")[-1]
        add(scored, "displayfeedback", feedbacktype="Response", linkrefid="correct_fb")
        _show_feedback(scoring, "general_incorrect_fb")
    texts = {"general_fb": feedback.general} | dict.fromkeys(
        ("correct_fb", "general_incorrect_fb"), feedback.opening
    )
    for ident, html in texts.items():
        if html:
            element = add(item, "itemfeedback", ident=ident)
            add(element, "flow_mat/material/mattext", html, texttype="text/html")
