"""A quiz as Canvas holds it: read from a package, taken, marked, and exported as a Student Analysis."""

import csv
import io
import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from html import unescape
from itertools import count
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

BLANKS, ESSAY, NUMBER = "fill_in_multiple_blanks_question", "essay_question", "numerical_question"
ONE_CHOICE, TICKS = "multiple_choice_question", "multiple_answers_question"
DROPDOWNS = "multiple_dropdowns_question"
NEW_TYPES = {
    BLANKS: "rich-fill-blank",
    DROPDOWNS: "rich-fill-blank",
    ESSAY: "essay",
    NUMBER: "numeric",
    ONE_CHOICE: "choice",
    TICKS: "multi-answer",
}
_BLANK = re.compile(r"\[b\d+\]")
_INPUT = "\n class='question_input'\n type='text'\n value='{{question_1_a}}' />\n"
_ids = count(5001)


@dataclass
class Question:
    kind: str
    stem: str
    points: float
    bounds: tuple = ()
    blanks: dict = field(default_factory=dict)
    """Name → accepted texts."""
    dropdowns: dict = field(default_factory=dict)
    """Name → its entries, of which `blanks` has the right one."""
    grouped: bool = True
    choices: dict = field(default_factory=dict)
    """HTML → whether it is right."""
    id: int = field(default_factory=lambda: next(_ids))

    @property
    def code(self):
        found = re.search(r"Variant (\w+)\.", self.stem)
        return found and found[1]

    def mark(self, value):
        """`value` is a text; or a list, of what is in each blank or of the ticked choices."""
        if not value or self.kind == ESSAY:
            return 0.0
        if self.kind == NUMBER:
            low, high = self.bounds
            # The browser rounds the entry before Canvas sees it.
            return self.points * (low <= round(Fraction(value.replace(",", "")), 4) <= high)
        if self.blanks:
            pairs = zip(value, self.blanks.values(), strict=True)
            return self.points * sum(text.strip().lower() in right for text, right in pairs) / len(value)
        net = sum(1 if self.choices[choice] else -1 for choice in value)
        return self.points * max(0, net) / sum(self.choices.values())


@dataclass
class Answer:
    question: Question
    value: object
    points: float
    scored: bool
    comment: str = ""


@dataclass
class Attempt:
    user: dict
    number: int
    answers: dict
    """By question id."""
    fudge: float = 0.0

    @property
    def score(self):
        return sum(answer.points for answer in self.answers.values()) + self.fudge


class Quiz:
    def __init__(self, package):
        archive = ZipFile(io.BytesIO(package))
        settings = next(name for name in archive.namelist() if name.endswith("assessment_meta.xml"))
        meta = fromstring(archive.read(settings))
        self.title, self.policy = meta.findtext("{*}title"), meta.findtext("{*}scoring_policy")
        self.published = meta.findtext("{*}available") == "true"
        self.post_manually = meta.findtext(".//{*}post_manually") == "true"
        self.graded = meta.findtext("{*}quiz_type") == "assignment"
        self.points = float(meta.findtext("{*}points_possible"))
        self.shuffles = {"classic": False, "new": meta.findtext("{*}shuffle_questions") == "true"}
        shown = [f.text == "true" for f in meta if f.tag.rpartition("}")[2].startswith("display_")]
        self.shows_results = {
            "classic": meta.findtext("{*}hide_results") != "always",
            "new": meta.findtext("{*}result_view_restricted") != "true" or any(shown),
        }
        root = fromstring(archive.read("{0}/{0}.xml".format(meta.get("identifier"))))
        self.groups = [_group(node) for node in root.find(".//{*}section")]
        self.attempts = []

    def take(self, user, answer, rng):
        """Draws the questions; `answer` gives the value for each."""
        answers = {}
        for question in (drawn for pick, pool in self.groups for drawn in rng.sample(pool, pick)):
            value = answer(question)
            answers[question.id] = Answer(question, value, question.mark(value), question.kind != ESSAY)
        self.attempts.append(Attempt(user, len(self.of(user["id"])) + 1, answers))
        return self.attempts[-1]

    def of(self, user_id):
        return [attempt for attempt in self.attempts if attempt.user["id"] == user_id]

    def kept_score(self, user_id):
        scores = [attempt.score for attempt in self.of(user_id)]
        return max(scores) if self.policy == "keep_highest" else scores[-1]

    def join_blanks(self, texts, attempt, question):
        """How New Quizzes exports blanks is not known, so a test may put any other way in place of this."""
        return ",".join(text.replace(",", "\\,") for text in texts)

    def report(self, engine):
        out = io.StringIO()
        csv.writer(out, lineterminator="\n").writerows(self.rows(engine))
        return out.getvalue().encode()

    def rows(self, engine):
        return self._classic_rows() if engine == "classic" else self._new_rows()

    def _classic_rows(self):
        attempts = self.attempts[::-1]
        drawn = {q.id: q for _, pool in self.groups for q in pool if not q.grouped}
        drawn |= {id: answer.question for attempt in attempts for id, answer in attempt.answers.items()}
        header = ["name", "id", "sis_id", "section", "section_id", "section_sis_id", "submitted", "attempt"]
        for question in drawn.values():
            header += [
                f"{question.id}: {_strip_tags(_BLANK.sub(_INPUT, question.stem))}",
                question.points,
            ]
        rows = [[*header, "n correct", "n incorrect", "score"]]
        for attempt in attempts:
            row = [*_who(attempt), "RL 001", 77, "", "2026-03-02 15:40:11 UTC", attempt.number]
            for answer in map(attempt.answers.get, drawn):
                row += [_html_to_text(_joined(answer)), answer.points] if answer else ["", ""]
            rows.append([*row, 0, 0, attempt.score])
        return rows

    def _new_rows(self):
        """Only the columns are known. How blanks and ticks are joined, and points rounded, is a guess."""
        questions = [question for _, pool in self.groups for question in pool][::-1]
        header = [
            "Name",
            "ID",
            "SISID",
            "SectionIDs",
            "SectionNames",
            "SectionSISIDs",
            "Submitted",
            "ElapsedTime",
            "Attempt",
        ]
        for question in questions:
            header += [
                "ItemID",
                "ItemType",
                unescape(re.sub("<[^>]*>", "", question.stem)),
                "EarnedPoints",
                "Status",
            ]
        rows = [
            [*header, "NumberOfCorrect", "NumberOfIncorrect", "NoResponse", "PointsPossible", "OverallScore"]
        ]
        for attempt in self.attempts:
            row = [*_who(attempt), 77, "RL 001", "", "2026-03-02 15:40:11 UTC", "25:03:40", attempt.number]
            for question in questions:
                answer = attempt.answers.get(question.id)
                text = answer and _joined(answer)
                if text and question.kind == BLANKS and isinstance(answer.value, list):
                    text = self.join_blanks(answer.value, attempt, question)
                cells = [text, round(answer.points, 2), "Graded"] if text else ["", "", "Not Attempted"]
                row += [question.id, NEW_TYPES[question.kind], *cells]
            rows.append([*row, 0, 0, 0, self.points, attempt.score])
        return rows


def _group(node):
    """How many questions are drawn, and from which. A question outside any group is drawn from itself."""
    if node.tag.endswith("item"):
        fields = {entry[0].text: entry[1].text for entry in node.iterfind(".//{*}qtimetadatafield")}
        return 1, [replace(_question(node, float(fields["points_possible"])), grouped=False)]
    points = float(node.findtext(".//{*}points_per_item"))
    return int(node.findtext(".//{*}selection_number")), [
        _question(i, points) for i in node.iterfind("{*}item")
    ]


def _question(item, points):
    kind = next(entry.text for entry in item.iterfind(".//{*}fieldentry") if entry.text in NEW_TYPES)
    question = Question(kind, item.findtext("{*}presentation/{*}material/{*}mattext"), points)
    if kind == NUMBER:
        question.bounds = tuple(Fraction(item.findtext(f".//{{*}}{tag}")) for tag in ("vargte", "varlte"))
    tests = ("conditionvar/{*}varequal", "and/{*}varequal")
    right = {test.text for path in tests for test in item.iterfind(".//{*}" + path)}
    for response in item.iterfind(".//{*}response_lid"):
        labels = {
            label.get("ident"): label.findtext(".//{*}mattext")
            for label in response.iterfind(".//{*}response_label")
        }
        if kind == BLANKS:
            question.blanks[response.get("ident")] = {text.lower() for text in labels.values()}
        elif kind == DROPDOWNS:
            question.dropdowns[response.get("ident")] = list(labels.values())
            question.blanks[response.get("ident")] = {labels[id].lower() for id in right & labels.keys()}
        else:
            question.choices = {text: ident in right for ident, text in labels.items()}
    return question


def _who(attempt):
    return [attempt.user["name"], attempt.user["id"], attempt.user.get("sis_user_id", "")]


def _joined(answer):
    value = answer.value or ""
    if isinstance(value, str) or not any(value):
        return value if isinstance(value, str) else ""
    if answer.question.kind == ONE_CHOICE:
        return _strip_tags(value[0])
    texts = value if answer.question.kind == BLANKS else map(_strip_tags, value)
    return ",".join(text.replace(",", "\\,") for text in texts)


def _strip_tags(html):
    return re.sub(r"</?[a-z][^>]*>|&\w+;", "", html)


def _html_to_text(html):
    text = re.sub(r"</(?:p|td)>", "\n\n", html.replace("<br>", "\n"))
    return unescape(re.sub(r"</?[a-z][^>]*>", "", text)).strip()
