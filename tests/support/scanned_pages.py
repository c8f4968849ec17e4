"""The handwriting model for tests, and small drawn boxes and pages."""

from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw

from bellmark.classroom.scans.frames import MARGIN
from bellmark.classroom.scans.mock_pen import Entry, plain_pen
from bellmark.classroom.scans.model import NoModel, fetched_model, given_model
from bellmark.classroom.scans.pictures import POINT
from bellmark.classroom.scans.recognizer import Recognizer
from bellmark.generator.exam.layouts import Field
from bellmark.templates.framework.rng import Rng
from support.tools import missing

_TEST_COPY = Path(__file__).parents[2] / ".venv-model/rapidocr/models/PP-OCRv6_rec_small.onnx"
BOX = Field("q1", "v", 0, "number", "", MARGIN / POINT, MARGIN / POINT, 75, 34)


def model_path():
    """Return the model that .ci/model provides, or skip the test. Tests never download it."""
    try:
        return fetched_model().network.parent
    except NoModel:
        return _TEST_COPY if _TEST_COPY.exists() else missing("the handwriting model; run .ci/model")


@cache
def recognizer():
    return Recognizer(given_model(model_path()))


def writing(text, seed=0):
    """Return a number in the mock pen's digits, cut close."""
    page = Image.new("L", (600, 160), 255)
    plain_pen(page, Entry("", BOX._replace(width=190), text, Rng("writing", text, seed)))
    return page.crop(page.point(lambda level: 255 - level).getbbox())


def box_with(*placed):
    """Return the crop of a box that has each (picture, x, y) in it. Places are in pixels from its corner."""
    width, height = round(BOX.width * POINT), round(BOX.height * POINT)
    crop = Image.new("L", (width + 2 * MARGIN, height + 2 * MARGIN), 255)
    frame = (MARGIN - 1, MARGIN - 1, MARGIN + width, MARGIN + height)
    ImageDraw.Draw(crop).rounded_rectangle(frame, 5, outline=0, width=2)
    for picture, x, y in placed:
        crop.paste(picture, (MARGIN + x, MARGIN + y), picture.point(lambda level: 255 * (level < 250)))
    return crop
