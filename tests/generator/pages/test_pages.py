"""What goes on each page, in PDF, LaTeX and printed HTML."""

import re
import subprocess
from dataclasses import replace
from fractions import Fraction

import pytest

from bellmark.classroom import build
from bellmark.generator.exam.students import Student
from bellmark.generator.pages.handout import papers_and_solutions
from bellmark.generator.pages.page_breaks import Piece, best_count, page_starts
from bellmark.generator.pages.room import rooms_of
from bellmark.templates import Part, Solution
from support.documents import Plain, item_of, print_run, variant_of
from support.printing import pages, print_as
from support.templates import FORMS, variants
from support.tools import program


@pytest.fixture(params=["pdf", "latex", "html"])
def printed(request, tmp_path):
    """Prints one paper, and gives its PDF."""

    def write(items, student=None, stem="students/s1", **exam):
        run = print_run([student or Student("s1")], items, **exam)
        return print_as(request.param, run, tmp_path, request)(stem)

    return write


def lines(count, id="q1", **question):
    return item_of(variant_of(Plain), id, wording="\n\n".join(f"Line{n}" for n in range(count)), **question)


def planned_pages(items, **exam):
    paper, _ = next(papers_and_solutions(print_run([Student("s1")], items, **exam)))
    return 1 + sum(placed.starts_page for section in paper.sections for placed in section.placed)


def test_short_questions_share_a_page(printed):
    items = [item_of(variants(name)[0], name) for name in ("move-stay", "epsilon-greedy", "softmax-policy")]
    _, second = pages(printed(items))
    assert "2. " in second and "3. Softmax" in second


def test_a_question_that_fits_a_page_moves_there_whole(printed):
    first, second = pages(printed([lines(2, f"q{n}", space=Fraction(12)) for n in (1, 2)]))
    for page in (first, second):
        assert "Line0" in page and "The value" in page and "continued" not in page


def test_a_question_gives_up_a_little_room_before_it_splits(printed):
    (page,) = pages(printed([lines(1, space=Fraction(17))], instructions="No notes."))
    assert "No notes." in page and "The value" in page


@pytest.mark.parametrize("count", [30, 45])
def test_a_long_question_starts_under_the_title_and_heads_its_next_page(printed, count):
    first, second = pages(printed([lines(count)]))
    assert "Line0" in first
    assert second.startswith("1. All & sundry, continued") and "The value" in second


class ManyBoxes(Plain):
    def parts(self):
        rows = [f"Row{n}" for n in range(20)]
        return [
            Part.vector("v", "List", [f"Box{n}" for n in range(60)]),
            Part.matrix("m", "Table", rows, "xy"),
        ]

    def solve(self, carry):
        return Solution({"v": range(60), "m": [[1, 2]] * 20}, steps=[1])


def test_a_part_with_more_boxes_than_a_page_holds_loses_none(printed):
    paper = pages(printed([item_of(variant_of(ManyBoxes), wording="Go.")], Student("s1", large_print=True)))
    assert re.findall(r"(?:Box|Row)(\d+)", " ".join(paper)) == [str(n) for n in (*range(60), *range(20))]
    assert all("1. All & sundry" in page for page in paper)


@pytest.mark.parametrize("size", ["letter", "a4"])
def test_every_template_and_form_fits_the_planned_pages(printed, size):
    items = [item_of(variants(name, pins=pins)[0], form) for form, (name, pins) in FORMS.items()]
    items = items[size == "a4" :: 2]
    paper = pages(printed(items, paper=size))
    assert len(paper) == planned_pages(items, paper=size)
    assert all("CDF346" in page for page in paper), "every page names its question"
    solutions = " ".join(pages(printed(items, stem="instructor/solutions/s1", paper=size)))
    assert solutions.count("CDF346") == len(items)


def test_a_part_has_its_letter_points_words_room_and_boxes_in_that_order(printed):
    wording = (
        '<% call for_part("v") %>First.<% endcall %>\nShared.\n<% call for_part("m") %>Second.<% endcall %>'
    )

    class TwoParts(ManyBoxes):
        def parts(self):
            return [Part.vector("v", "Unused", ["Box0", "Box1"]), Part.choices("m", "Unused", ["yes", "no"])]

        def solve(self, carry):
            return Solution({"v": [1, 2], "m": ["yes"]}, steps=[1])

    variant = variant_of(TwoParts)
    variant.marking = replace(variant.marking, points=Fraction(7), points_at_issue=Fraction(7))
    pdf = printed([item_of(variant, wording=wording, space=Fraction(10))])
    (page,) = pages(pdf)
    order = r"\(a\) \[5 points\] First. Box0 Box1 Shared. \(b\) \[2 points\] Second.*yes .*no .*None of"
    assert re.search(order, page) and "Unused" not in page
    words = subprocess.check_output([program("pdftotext"), "-bbox", pdf, "-"], encoding="utf-8")
    top = {word: int(height) for height, word in re.findall(r'yMin="(\d+).*>(.+)</word>', words)}
    assert top["Box0"] - top["First."] > 115, "over 4 cm"
    assert top["yes"] - top["Second."] < 35


def test_more_work_gets_more_room():
    def room(name):
        return sum(rooms_of(item_of(variants(name)[0])).values())

    assert room("concepts") == 0
    assert room("epsilon-greedy") < room("move-stay") < 7 < room("value-iteration") < room("race-car")


def test_the_room_that_the_instructor_sets_is_shared_by_the_parts():
    rooms = rooms_of(item_of(variants("value-iteration")[0], space=Fraction(9)))
    assert sum(rooms.values()) == pytest.approx(9) and min(rooms.values()) > 0


def test_pieces_fill_any_number_of_pages_that_they_can():
    pieces = [Piece(5, 4, cost_of_break=1)] * 4
    assert best_count(pieces, 20) == 2
    assert page_starts(pieces, 20, 2) == ((0, 2), 0)
    assert page_starts(pieces, 20, 1) == ((0,), 0)
    assert page_starts(pieces, 19, 1) == ((0, 2), 0)
    starts, extra_pages = page_starts(pieces, 20, 6)
    assert len(starts) + extra_pages == 6


def test_a_shuffled_class_with_groups_and_a_late_student_has_one_page_count(tmp_path):
    questions = [(name, "") for name in ("race-car", "concepts", "ucb", "move-stay", "fitted-q")]
    questions += [(name, 'group = "g"') for name in ("discounted-sum", "td-monte-carlo")]
    exam, roster = tmp_path / "exam.toml", tmp_path / "roster.csv"
    entries = (f'[[questions]]\ntemplate = "{name}"\npoints = 6\n{more}\n' for name, more in questions)
    exam.write_text("shuffle = true\npick = { g = 1 }\n" + "".join(entries))
    roster.write_text("id,name\n" + "".join(f"s{n},Sample {n}\n" for n in range(20)))
    build(exam, roster=roster, seed=1, to="pdf")
    roster.write_text(roster.read_text() + "late,Sample Late\n")
    build(exam, roster=roster, only=["late"], to="pdf")
    papers = [path for path in tmp_path.glob("out/**/students/*.pdf") if "all-exams" not in path.name]
    assert len(papers) == 21
    assert len({len(pages(path)) for path in papers}) == 1


def test_papers_from_before_a_redraw_do_not_set_the_pages(tmp_path):
    exam, roster = tmp_path / "exam.toml", tmp_path / "roster.csv"
    roster.write_text("id,name\ns1,Sample One\ns2,Sample Two\n")
    exam.write_text('[[questions]]\ntemplate = "move-stay"\n')
    build(exam, roster=roster, to="html")
    exam.write_text(
        '[[questions]]\ntemplate = "epsilon-greedy"\nwording = "<< value_table >> << epsilon >>"\n'
    )
    built = build(exam, roster=roster, only=["s2"], redraw=True, to="html")
    assert "ε-greedy" in (built.folder / "students/s2.html").read_text("utf-8")
