"""Small exams built for an LMS, and their QTI packages read back with no code of the writer's."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

import tomlkit

from bellmark.classroom import build
from bellmark.generator.exam_file import load_exam
from bellmark.generator.issuing.issued_exam import IssuedExam
from bellmark.generator.issuing.lock import read_lock
from support.templates import FORMS

EVERY_FORM = [
    {"id": re.sub(r"\W", "_", form), "template": name, "set": dict(pins), "points": 2.5}
    for form, (name, pins) in FORMS.items()
]


def made(folder, questions, to, *, roster=None, variants=None, seed=1, **settings):
    """The build's result, and what it issued. Questions without an id are q1, q2 and so on."""
    folder.mkdir(exist_ok=True)
    questions = [{"id": f"q{number}", **question} for number, question in enumerate(questions, 1)]
    path = folder / "exam.toml"
    path.write_text(tomlkit.dumps({"title": "Quiz", **settings, "questions": questions}), encoding="utf-8")
    if roster:
        (folder / "roster.csv").write_text(roster, encoding="utf-8")
    built = build(path, roster=roster and folder / "roster.csv", variants=variants, seed=seed, to=to)
    exam = load_exam(path)
    return built, IssuedExam(exam, read_lock(exam.lock_path))


def own_items(issued, student):
    paper = issued.lock.current_papers("")["student", student]
    return {question: issued.item(code) for question, code in paper.variants.items()}


def _plain(data):
    root = fromstring(data)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


@dataclass
class Packed:
    """One item."""

    element: Element

    @property
    def fields(self):
        return {field[0].text: field[1].text for field in self.element.iter("qtimetadatafield")}

    @property
    def kind(self):
        return self.fields["question_type"]

    @property
    def stem(self):
        return self.element.findtext("presentation/material/mattext")

    @property
    def code(self):
        return re.match(r"<p>Variant (\w+)\.", self.stem)[1]

    @property
    def blanks(self):
        return {
            blank.get("ident").removeprefix("response_"): [
                text.text for text in blank.iterfind("render_choice//mattext")
            ]
            for blank in self.element.iter("response_lid")
        }

    @property
    def choices(self):
        """Each option's HTML, and whether it is right."""
        tests = ("conditionvar/varequal", "conditionvar/and/varequal")
        right = {test.text for path in tests for test in self.element.iterfind(f".//{path}")}
        labels = self.element.iter("response_label")
        return [(label.findtext(".//mattext"), label.get("ident") in right) for label in labels]

    @property
    def bounds(self):
        return self.element.findtext(".//vargte"), self.element.findtext(".//varlte")

    @property
    def feedback(self):
        return {node.get("ident"): node.findtext(".//mattext") for node in self.element.iter("itemfeedback")}


class Package:
    def __init__(self, path):
        with ZipFile(path) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
        self.manifest = _plain(self.files["imsmanifest.xml"])
        self.questions_file = self.manifest.find(".//resource[@type='imsqti_xmlv1p2']/file").get("href")
        self.assessment = _plain(self.files[self.questions_file]).find("assessment")
        self.settings = _plain(self.files[f"{self.assessment.get('ident')}/assessment_meta.xml"])
        items = [Packed(item) for item in self.assessment.iter("item")]
        self.text_boxes = [item for item in items if item.stem.startswith("<p><strong>Text box")]
        self.items = [item for item in items if item not in self.text_boxes]
        self.groups = self.assessment.findall("section/section")

    def drawing(self):
        """For each group: how many it picks, and the question of each of its items."""
        return [
            (
                int(group.findtext(".//selection_number")),
                [item.get("title").split()[0] for item in group.iter("item")],
            )
            for group in self.groups
        ]
