import re
from fractions import Fraction
from html import unescape
from html.parser import HTMLParser

import pytest

from bellmark.generator.figures.png import to_png
from bellmark.generator.qti import canvas_items
from bellmark.generator.qti import practice as practice_quiz
from bellmark.generator.qti.canvas_items import read_answer
from bellmark.generator.qti.markup import for_mathjax
from bellmark.templates.framework.errors import InputError
from bellmark.templates.framework.parts import labels_of
from bellmark.templates.framework.rounding import rounded
from bellmark.templates.pictures.figure import Figure
from support.packages import EVERY_FORM, Package, Packed, made

KEPT_TAGS = {"p", "div", "br", "strong", "em", "code", "pre", "ul", "ol", "li", "img", "h3", "blockquote"}
KEPT_TAGS |= {"table", "tr", "th", "td", "a", "hr"}
SUM, MOVE = {"template": "discounted-sum"}, {"template": "move-stay"}


def fixed(**pins):
    return {"template": "fixed", "set": {"text": "Well?", **pins}}


def quiz(folder, asked, variants=2, **settings):
    built, issued = made(folder, asked, "canvas", variants=variants, **settings)
    return Package(built.folder / "instructor" / "canvas.zip"), issued, "\n".join(built.notes)


def decimal(value, places):
    return f"{float(rounded(value, places)):.{places}f}"


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    folder = tmp_path_factory.mktemp("canvas")
    graded, issued, _ = quiz(folder, EVERY_FORM, canvas={"practice": 1})
    return graded, Package(folder / "out" / "instructor" / "canvas-practice.zip"), issued


@pytest.mark.parametrize("which", [0, 1], ids=["graded", "practice"])
def test_every_reference_resolves(everything, which):
    package = everything[which]
    resources = {resource.get("identifier"): resource for resource in package.manifest.iter("resource")}
    assert {file.get("href") for file in package.manifest.iter("file")} == package.files.keys() - {
        "imsmanifest.xml"
    }
    assert all(link.get("identifierref") in resources for link in package.manifest.iter("dependency"))
    assert b'xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"' in package.files[package.questions_file]
    idents = [
        node.get("ident")
        for node in (package.assessment, *package.groups, *(i.element for i in package.items))
    ]
    assert len(set(idents)) == len(idents)
    assert all(re.fullmatch(f"{everything[2].lock.id}[a-z0-9_]*", ident) for ident in idents)
    assert all(group.get("title") and group.find("section") is None for group in package.groups)
    shown = set()
    for item in package.items:
        element = item.element
        responses = {r.get("ident"): r for r in element.find("presentation") if r.tag.startswith("response_")}
        labels = [label.get("ident") for label in element.iter("response_label")]
        assert len(set(labels)) == len(labels)
        for test in element.iter("varequal"):
            assert test.text in [label.get("ident") for label in responses[test.get("respident")].iter()]
        assert {link.get("linkrefid") for link in element.iter("displayfeedback")} == item.feedback.keys()
        shown.update(
            re.findall(r'src="\$IMS-CC-FILEBASE\$/([^"]+)"', item.stem + "".join(item.feedback.values()))
        )
    assert shown == {
        resource.get("href") for resource in resources.values() if resource.get("type") == "webcontent"
    }
    assert shown and all(package.files[name].startswith(b"\x89PNG") for name in shown)


def test_stems_hold_only_what_canvas_keeps(everything):
    class Checker(HTMLParser):
        def handle_starttag(self, tag, attrs):
            assert tag in KEPT_TAGS
            assert tag != "img" or (dict(attrs)["alt"] and not dict(attrs)["src"].startswith("data:"))

    graded, practice, issued = everything
    for item in graded.items + practice.items:
        Checker().feed(item.stem + "".join(item.feedback.values()))
        assert len(item.stem) < 16_384 and all(len(html) <= 5_120 for html in item.feedback.values())
        declared = [name for name in item.blanks if name != "response1"]
        assert sorted(re.findall(r"\[([\w.-]+)\]", item.stem)) == declared
        exported = "5001: " + re.sub(r"<[^>]*>|&\w+;", "", item.stem)
        assert canvas_items.code_in(exported) == item.code
        assert item in practice.items or canvas_items.type_in(exported, issued.item(item.code)) == item.kind
        assert "is also fine" not in item.stem
    assert len({item.stem for item in graded.items}) == len(graded.items)


def test_each_part_is_headed_once_and_its_blanks_follow_in_order(everything):
    graded, _, issued = everything
    for item in graded.items:
        asked = issued.item(item.code)
        labels = labels_of(asked.variant.parts.values())
        blanks = canvas_items.blanks(asked) if item.kind == "fill_in_multiple_blanks_question" else []
        expected = [
            text
            for name, label in labels.items()
            for text in (label, *(f"[{blank.name}]" for blank in blanks if blank.part == name))
            if text
        ]
        assert re.findall(r"(?<=<strong>)\([a-z]\)(?=</strong>)|\[b\d+\]", item.stem) == expected
        points = re.findall(r"</strong> \[([\d.]+) points?\]", item.stem)
        assert sum(map(Fraction, points)) == (asked.question.points if len(labels) > 1 else 0)


def test_each_question_is_one_group_with_its_points(everything):
    graded = everything[0]
    assert [(pick, set(names)) for pick, names in graded.drawing()] == [(1, {q["id"]}) for q in EVERY_FORM]
    points = [float(group.findtext(".//points_per_item")) for group in graded.groups]
    assert points == [float(Packed(group.find("item")).fields["points_possible"]) for group in graded.groups]
    total = pytest.approx(
        sum(points) + sum(float(box.fields["points_possible"]) for box in graded.text_boxes)
    )
    assert total == float(graded.settings.findtext("points_possible")) == 2.5 * len(EVERY_FORM)


def test_blanks_accept_every_right_answer_as_asked_and_nothing_wrong(everything):
    graded, _, issued = everything
    for packed in (item for item in graded.items if item.kind == "fill_in_multiple_blanks_question"):
        item = issued.item(packed.code)
        variant, unit = item.variant, Fraction(1, 10**item.variant.decimals)
        assert list(packed.blanks) == [blank.name for blank in canvas_items.blanks(item)]
        for blank in canvas_items.blanks(item):
            grader, key = variant.graders[blank.part], variant.key[blank.part][blank.cell]
            listed = packed.blanks[blank.name]
            if isinstance(key, Fraction):
                assert all(grader.accepts(key, Fraction(text)) for text in listed)
                for text in (decimal(key + step * unit, variant.decimals) for step in range(-60, 61)):
                    assert (text in listed) == grader.accepts(key, Fraction(text))
            elif variant.parts[blank.part].kind == "policy":
                assert set(listed) & set(variant.parts[blank.part].options) == key
        for pick in (0, -1):
            cell = ",".join(texts[pick].replace(",", "\\,") for texts in packed.blanks.values())
            typed = list(read_answer(item, packed.kind, cell).boxes.values())
            for name, texts in canvas_items.boxes_by_part(item, typed).items():
                assert variant.graders[name].grade(variant.graders[name].join(texts)).status == "correct"


def test_ranges_and_choices_have_the_graders_key(everything):
    graded, _, issued = everything
    for packed in graded.items:
        item = issued.item(packed.code)
        grader = next(iter(item.variant.graders.values()), None)
        if packed.kind == "numerical_question":
            low, high = map(Fraction, packed.bounds)
            assert all(grader.accepts(grader.key[0], edge) for edge in (low, high))
            assert not any(
                grader.accepts(grader.key[0], out)
                for out in (low - Fraction("1e-9"), high + Fraction("1e-9"))
            )
            assert low <= rounded(grader.key[0], 4) <= high
        elif packed.kind.startswith("multiple"):
            texts = {right: [] for right in (True, False)}
            for html, right in packed.choices:
                texts[right].append(unescape(re.sub("<[^>]*>", "", html)))
            for separator in ("\\,", ","):
                cell = ",".join(text.replace(",", separator) for text in texts[True])
                assert grader.grade(read_answer(item, packed.kind, cell).text).status == "correct"
            assert grader.grade(read_answer(item, packed.kind, texts[False][0]).text).status == "incorrect"


def test_the_graded_quiz_gives_nothing_away_and_practice_shows_solutions(everything):
    graded, practice, issued = everything
    paths = ["available", "hide_results", "show_correct_answers", "assignment/post_policy/post_manually"]
    assert [graded.settings.findtext(path) for path in paths] == ["false", "always", "false", "true"]
    assert [practice.settings.findtext(path) for path in paths] == ["false", None, "true", None]
    assert graded.settings.findtext("result_view_restricted") == "true"
    assert [field.text for field in graded.settings if field.tag.startswith("display_")] == ["false"] * 7
    assert practice.settings.findtext("result_view_restricted") is None
    assert practice.settings.findtext("quiz_type") == "practice_quiz"
    assert not any(item.feedback for item in graded.items)
    assert all(item.feedback["general_fb"] for item in practice.items)
    dealt = [issued.item(item.code) for item in graded.items]
    for other in (issued.item(item.code) for item in practice.items):
        assert not any(
            item.question is other.question and item.variant.problem.params == other.variant.problem.params
            for item in dealt
        )


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        (SUM, "numerical_question"),
        (SUM | {"typed_box": True}, "numerical_question"),
        (fixed(answer="0.00002"), "fill_in_multiple_blanks_question"),
        (MOVE | {"tolerance": 0.3}, "fill_in_multiple_blanks_question"),
        (MOVE | {"tolerance": 5}, "essay_question"),
        (MOVE | {"relative_tolerance": 0.5}, "essay_question"),
        (MOVE | {"typed_box": True}, "essay_question"),
        (fixed(), "essay_question"),
        (fixed(options=["x", "y"], answer="A"), "multiple_choice_question"),
        (fixed(options=["x", "y"], answer=["A"]), "multiple_answers_question"),
    ],
)
def test_question_types(tmp_path, question, kind):
    assert {item.kind for item in quiz(tmp_path, [question])[0].items} == {kind}


def test_spellings_of_one_number(tmp_path):
    (item,) = quiz(tmp_path, [fixed(answer="-0.5") | {"decimals": 5, "tolerance": 0}])[0].items
    zeros = ["", "0", "00", "000", "0000"]
    assert set(item.blanks["b001"]) == {f"-{z}.5{more}" for z in ("", "0") for more in zeros} | {"-1/2"}


def test_an_export_is_read_by_its_stem_after_the_settings_change(tmp_path):
    before = quiz(tmp_path, [MOVE])[0].items[0]
    package, issued, _ = quiz(tmp_path, [MOVE | {"typed_box": True}])
    item = issued.item(before.code)
    assert canvas_items.type_in(before.stem, item) == "fill_in_multiple_blanks_question"
    assert canvas_items.type_in(package.items[0].stem, item) == "essay_question"
    assert read_answer(item, before.kind, "1\\,5,,3, 4").boxes == {0: "1,5", 1: "", 2: "3", 3: "4"}
    assert "3 entries for 4 blanks" in read_answer(item, before.kind, "1,2,3").doubt


def test_settings_instructions_and_users_text(tmp_path):
    text = "Is a[b001] <b>x</b> $$5 \x0b or \\(Q[s] < 1\\)?"
    settings = {"attempts": 3, "keep": "latest", "time_limit": 50}
    asked = [fixed(text=text, answer="0.00002") | {"title": "A & <B>"}]
    package, *_ = quiz(tmp_path, asked, title="R&D <1>", instructions="**Closed** book", canvas=settings)
    fields = ["title", "description", "allowed_attempts", "scoring_policy", "time_limit"]
    expected = ["R&D <1>", "<p><strong>Closed</strong> book</p>", "3", "keep_latest", "50"]
    assert [package.settings.findtext(field) for field in fields] == expected
    stem = package.items[0].stem
    assert stem.count("[b001]") == 1 and "<b>" not in stem and "$$" not in stem
    assert r"\(Q[ s] &lt; 1\)" in stem and "A &amp; &lt;B&gt;" in stem


def test_text_in_math_is_spelled_for_mathjax():
    assert for_mathjax(r"\text{a\_{}b 5\%{}} + 5\%") == r"\text{a_b 5%} + 5\%"


def test_identical_variants_and_pictures_are_stored_once(tmp_path):
    (tmp_path / "map.png").write_bytes(to_png(Figure(9, 9, (), "blank")))
    asked = [fixed(image="map.png", alt="A map"), fixed(image="map.png", alt="The same map", answer=1)]
    package, _, notes = quiz(tmp_path, asked, variants=5)
    assert package.drawing() == [(1, ["q1"]), (1, ["q2"])]
    assert sum(name.endswith(".png") for name in package.files) == 1
    assert "everyone gets the same q1, q2" in notes


def test_k_of_n_never_gives_two_variants_of_one_question(tmp_path):
    asked = [SUM | {"group": "g"}] * 3 + [fixed(answer=n) | {"group": "f"} for n in (1, 2, 3)]
    package, _, notes = quiz(tmp_path, asked, variants=8, pick={"g": 2, "f": 2})
    drawing = [(pick, sorted(set(names))) for pick, names in package.drawing()]
    assert drawing == [(1, ["q1"]), (1, ["q2", "q3"]), (2, ["q4", "q5", "q6"])]
    assert package.drawing()[2][1] == ["q4", "q5", "q6"]
    assert package.settings.findtext("points_possible") == "4"
    assert "one of (q1) and one of (q2, q3)" in notes


def test_voided_questions(tmp_path):
    package, _, notes = quiz(
        tmp_path, [SUM, SUM | {"void": "remove"}, SUM | {"void": "full-credit"}], variants=1
    )
    assert package.drawing() == [(1, ["q1"]), (1, ["q3"])]
    assert ["withdrawn" in item.stem for item in package.items] == [False, True]
    assert "left out q2" in notes


def test_two_exams_with_one_seed_share_no_identifier(tmp_path):
    first, second = (quiz(tmp_path / title, [MOVE], title=title)[0] for title in "AB")
    assert first.files.keys() & second.files.keys() == {"imsmanifest.xml"}
    assert not {i.element.get("ident") for i in first.items} & {i.element.get("ident") for i in second.items}


def test_a_rebuild_gives_the_same_package(tmp_path):
    assert quiz(tmp_path, [MOVE, SUM])[0].files == quiz(tmp_path, [MOVE, SUM])[0].files


def test_a_stem_that_canvas_would_drop_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"question q1: the question has 17,\d+ characters"):
        quiz(tmp_path, [fixed(text="word " * 3400)])
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("room", "cut"), [(1000, False), (620, True)])
def test_a_long_solution_is_spread_over_the_fields_and_keeps_its_key(tmp_path, monkeypatch, room, cut):
    monkeypatch.setattr(practice_quiz, "MAX_FEEDBACK", room)
    notes = quiz(tmp_path, [MOVE], canvas={"practice": 1})[2]
    (item,) = Package(tmp_path / "out" / "instructor" / "canvas-practice.zip").items
    assert item.feedback["correct_fb"] == item.feedback["general_incorrect_fb"]
    assert max(map(len, item.feedback.values())) <= room
    assert item.feedback["general_fb"].endswith("</table>")
    assert ("cut short" in notes) == cut
