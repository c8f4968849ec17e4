import random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from bellmark.classroom.scans.blots import blots
from bellmark.classroom.scans.boxes import read_box
from bellmark.classroom.scans.circles import read_circles
from bellmark.classroom.scans.pictures import POINT, darkness
from bellmark.classroom.scans.recognizer import likeliest_number
from bellmark.generator.exam.layouts import Field
from support.scanned_pages import box_with, recognizer, writing


def read(*placed):
    return read_box(box_with(*placed), "number", recognizer())


@pytest.mark.parametrize("text", ["7", "0", "-3", "12.5", "-0.25", "3/4", "-16/9", "108.46"])
def test_a_clean_number_is_read_with_confidence(text):
    seen = read((writing(text), 12, 22))
    assert (seen.text, seen.doubt) == (text, "")


def test_faint_pencil_is_read():
    seen = read((writing("4.5").point(lambda level: 160 + level * 95 // 255), 30, 25))
    assert (seen.text, seen.doubt) == ("4.5", "")


@pytest.mark.parametrize(("text", "expected", "doubt"), [("2.5", "2.5", ""), ("1.250", "1,250", "unsure")])
def test_a_comma_is_a_point_unless_it_may_part_thousands(text, expected, doubt):
    picture = ImageOps.expand(writing(text), 12, 255)
    point = min(blots(darkness(picture) > 99), key=lambda blot: blot.area)
    ImageDraw.Draw(picture).line((point.right - 2, point.top, point.left, point.bottom + 8), 50, 3)
    seen = read((picture, 10, 10))
    assert (seen.text, seen.doubt) == (expected, doubt)


@pytest.mark.parametrize("sign", ["", "-"])
def test_a_fraction_over_a_bar(sign):
    top, bottom = (ImageOps.contain(writing(text), (99, 30)) for text in ("3", "25"))
    minus = [(Image.new("L", (16, 3), 50), 40, 45)] if sign else []
    seen = read((top, 85, 8), (Image.new("L", (60, 3), 50), 66, 45), (bottom, 72, 54), *minus)
    assert (seen.text, seen.doubt) == (f"{sign}3/25", "")


STRIKES = {
    "line": [[(0, 0.5), (1, 0.45)]],
    "slant": [[(0, 0.8), (1, 0.2)]],
    "double line": [[(0, 0.4), (1, 0.4)], [(0, 0.6), (1, 0.6)]],
    "cross": [[(0, 0.1), (1, 0.9)], [(0, 0.9), (1, 0.1)]],
    "scribble": [[(step / 9, 0.15 + 0.7 * (step % 2)) for step in range(10)]],
}


@pytest.mark.parametrize("how", STRIKES)
@pytest.mark.parametrize("text", ["6", "2.5"])
def test_a_struck_out_answer_goes_to_a_person_with_or_without_a_new_one(text, how):
    old = ImageOps.expand(writing(text), 6, 255)
    for stroke in STRIKES[how]:
        ImageDraw.Draw(old).line([(x * old.width, y * old.height) for x, y in stroke], 50, 3)
    assert read((old, 8, 20)).doubt in ("struck out", "overwritten", "unsure")
    assert read((old, 8, 20), (writing("8"), old.width + 22, 26)).doubt


def test_a_digit_that_is_written_over_another_goes_to_a_person():
    assert read((writing("25"), 30, 25), (writing("4"), 31, 25)).doubt


def test_two_numbers_are_not_read_as_one():
    assert read((writing("1"), 20, 25), (writing("2"), 130, 25)).doubt == "unsure"


@pytest.mark.parametrize(("x", "y"), [(160, 25), (40, 70), (40, -16), (-22, 25)])
def test_writing_that_leaves_the_box_goes_to_a_person(x, y):
    assert read((writing("-235"), x, y)).doubt in ("overflowing", "struck out")


def test_a_minus_sign_just_outside_the_box_is_not_lost():
    assert read((Image.new("L", (14, 3), 50), -20, 45), (writing("5"), 8, 25)).doubt == "overflowing"


@pytest.mark.parametrize(
    ("holds", "doubt"), [("number", "no model"), ("expression", "formula"), ("prose", "prose")]
)
def test_ink_is_told_from_a_blank_without_a_model(holds, doubt):
    assert read_box(box_with((writing("1"), 90, 25)), holds, None).doubt == doubt
    assert read_box(box_with((Image.new("L", (2, 2)), 90, 25)), holds, None).doubt == "blank"


def test_a_frame_is_found_near_its_place_and_missed_far_from_it():
    def moved(by):
        return box_with().rotate(0, translate=(by, by), fillcolor=255)

    assert [read_box(moved(by), "number", None).doubt for by in (10, 45)] == ["blank", "out of place"]


def test_the_probability_of_a_number_sums_all_the_ways_to_write_it():
    steps = np.zeros((2, 15), np.float32)
    steps[:, 7], steps[:, -1] = 0.4, 0.5  # the rest is for characters that no number has
    assert likeliest_number(steps) == ("7", pytest.approx(0.4 * 0.4 + 2 * 0.4 * 0.5))


def test_blots_and_their_loops_agree_with_flood_filling():
    rng = random.Random(1)
    for _ in range(20):
        mask = np.array([[rng.random() < 0.5 for _ in range(14)] for _ in range(9)])
        picture, sizes = Image.fromarray(mask.astype(np.uint8)).copy(), []
        while (left := np.argwhere(np.asarray(picture) == 1)).size:
            ImageDraw.floodfill(picture, tuple(left[0][::-1].tolist()), 2)
            sizes.append(int((np.asarray(picture) == 2).sum()) - sum(sizes))
        assert sorted(blot.area for blot in blots(mask, diagonal=False)) == sorted(sizes)
    (eight,) = blots(darkness(writing("8")) > 99)
    assert [eight.has_more_loops_than(most) for most in (1, 2)] == [True, False]


def marked(holds, *marks, shift=0):
    """Read options A, B and "None of these", marked in the ways given."""
    fields = [
        Field("q", "p", 0, holds, name, 20 + 19 * at, 20, 12, 12) for at, name in enumerate(["A", "B", ""])
    ]
    crop = Image.new("L", (260, 150), 255)
    pen, side = ImageDraw.Draw(crop), 12 * POINT
    shape = pen.ellipse if holds == "circle" else pen.rectangle
    for field, mark in zip(fields, [*marks, "", "", ""], strict=False):
        x, y = field.x * POINT + shift, field.y * POINT + shift
        fill = 60 if "fill" in mark else 200 if mark == "rubbed out" else None
        shape((x - 1, y - 1, x + side, y + side), fill, 0, 2)
        reach = 0.3 if "fill" in mark else 0
        lines = {
            "tick": [[(0.2, 0.5), (0.45, 0.8), (1.1, -0.1)]],
            "cross": [[(-reach, -reach), (1 + reach, 1 + reach)], [(-reach, 1 + reach), (1 + reach, -reach)]],
            "struck": [[(-0.3, 0.45), (1.3, 0.5)]],
            "dot": [[(0.45, 0.5), (0.57, 0.5)]],
        }
        for line in (line for word in mark.split() for line in lines.get(word, [])):
            pen.line([(x + a * side, y + b * side) for a, b in line], 60, 3)
        if mark == "circled":
            pen.ellipse((x - 7, y - 7, x + side + 7, y + side + 7), outline=60, width=3)
    return read_circles(darkness(crop), (0, 0), fields)


@pytest.mark.parametrize("holds", ["circle", "square"])
def test_circles_and_squares(holds):
    for mark in ("fill", "tick"):
        assert marked(holds, "", mark) == marked(holds, "", mark, shift=6) == (["B"], "")
    assert marked(holds) == ([], "blank")
    assert marked(holds, "", "", "fill") == ([""], "")
    assert marked(holds, "fill", "fill") == (["A", "B"], "several" if holds == "circle" else "")
    assert marked(holds, "fill", "", "fill")[1] == "several"
    assert marked(holds, "fill cross") == ([], "struck out")
    assert marked(holds, "fill cross", "fill") == (["B"], "struck out")
    assert marked(holds, "", "cross") == (["B"], "unsure")
    for taken_back in ("tick cross", "tick struck"):
        assert marked(holds, taken_back)[1] in ("struck out", "unsure")
    for other in ("rubbed out", "dot", "circled", "cross"):
        assert marked(holds, other, "fill")[1], other
