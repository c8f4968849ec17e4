"""What each column of a response file holds, going by its header and the exam's `[columns]`."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from ....generator.issuing.issued_exam import IssuedExam
from ....templates.framework.errors import InputError, located, unknown
from ....templates.framework.parts import Part
from ... import roster_headers as roster
from ...tables.rows import header_key, tidy
from ..numbering import Numbering, printed
from ..part_names import part_named
from .parts_and_boxes import box_named, leading_part

Role = Literal["student", "name", "code", "question", "part", "answer", "score", "ignore"]

WHO_ROLES = ("student", "name", "code")
MOCK_HEADER = "mock"
ENTRY_SHEET_HEADER = "Print order"
TIMESTAMP_HEADERS = frozenset({"timestamp", "submitted", "submittedat", "completiontime", "zeitstempel"})

_SPELLINGS: dict[Role, str] = {
    "code": "code codes papercode examcode variantcode versioncode paper version examversion variant",
    "question": "question questionid questionnumber questionno qid q item problem",
    "part": "part partname partid subpart",
    "answer": "answer answers response responses typed studentanswer studentresponse youranswer",
    "score": "score manualscore",
    "ignore": f"ignore tolerance points total status notes room section order printorder {MOCK_HEADER}",
}
_ROLE_OF: dict[str, Role] = {
    **dict.fromkeys(roster.IDENTIFIER_HEADERS, "student"),
    **dict.fromkeys(roster.ALL_NAME_HEADERS, "name"),
    **dict.fromkeys(TIMESTAMP_HEADERS, "ignore"),
    **{key: role for role, keys in _SPELLINGS.items() for key in keys.split()},
}
# A form may ask for an id, name or code in a sentence: "What is your student ID?"
_ASKING = re.compile(r"(?:please)?(?:whatis|whats|enter|type|which)?(?:your|the)?(.+?)(?:onyour\w+)?")
_REMARK = re.compile(r"\s*\([^()]*\)\W*$")
_BRACKETED_BOX = re.compile(r"(.*)\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\s*", re.DOTALL)
_MAXIMUM = re.compile(r"\((?:out )?of ([\d.]+)\)", re.IGNORECASE)
_NOT_ANSWERS = re.compile(
    r"points|pts|feedback|comments?|notes?|weight|correct|grade|key|solution|prompt|"
    r"(?:right|correct|model)(?:answer|response)|(?:auto|max|possible|earned)(?:score|points)|"
    r"points(?:earned|possible)"
)
_POINTS = r"(\d{1,6}(?:[.,]\d{1,6})?)"
STATED_POINTS = re.compile(
    rf"(?: /|/(?=\d+[.,]\d)) ?{_POINTS}\s*$|[(\[](?:max\.?:? ?|out of |/){_POINTS}[^()\[\]]{{0,9}}[)\]]"
    rf"|[(\[]{_POINTS} ?(?:pts?|points?|marks?)\.?[)\]]",
    re.IGNORECASE,
)
_ANSWER = r"(?:student'?s? )?(?:answer|response|antwort|réponse|respuesta)"
_ANSWER_TO = re.compile(rf"\s*{_ANSWER}[\s_#:.-]*+(?:(?:to|for)\s+)?", re.IGNORECASE)
_SAYS_ANSWER = re.compile(rf"\s*{_ANSWER}(?![a-z])|.*(?<![a-z]){_ANSWER}\W*$", re.IGNORECASE)
_QUESTION_WORDS = ("question", "problem", "frage", "pregunta")
_NUMBERED = re.compile(
    rf"\W*(?:(?:q|{'|'.join(_QUESTION_WORDS)})[\W_]*(\d{{1,4}})(?!\d)|(\d{{1,4}})\W*$)", re.I
)
_PRINTED = re.compile(r"printed (\d{1,4})(?: \(?([a-z])\)?)?(?: \[([1-9]\d{0,3})\]| (score|code))?")


@dataclass(frozen=True)
class Column:
    role: Role
    question: str = ""
    """The question that the column belongs to, as in a wide file; otherwise ""."""
    part: str = ""
    box: int | str | None = None
    out_of: str = ""
    """The maximum that a score column's header states."""


class Headers:
    """Interprets column headers for one issued exam."""

    def __init__(self, issued: IssuedExam) -> None:
        self._issued = issued
        self._ids = {header_key(name): name for name in (*issued.lock.questions, *issued.questions)}
        self._by_words = {tuple(_words(name)): name for name in (*issued.lock.questions, *issued.questions)}
        self._parts: dict[str, dict[str, Part]] = {}
        self._labels: dict[str, dict[str, dict[str, None]]] = {}
        self.numbering = Numbering(issued)
        self._mapped = {
            header_key(header): self._target(header, target) for header, target in issued.exam.columns.items()
        }
        self._mapped_ids = {header_key(header) for header in issued.exam.columns if self._has_id(header)}

    def column(self, header: str) -> Column | None:
        """Return what a header's column holds, or None if the header is not recognized."""
        key = header_key(header)
        if self.is_mapped(header):
            return self._mapped[key]
        if key in _ROLE_OF and key not in self._ids:
            return Column(_ROLE_OF[key])
        if of_question := _by_printed_number(header) or self._of_question(self._without_answer_to(header)):
            return of_question
        role = _asked(header_key(_REMARK.sub("", header[:200])))
        return Column(role) if role else None

    def column_on_paper(self, header: str) -> Column | None:
        """Like `column`, but also read "Question 2" as the second question printed on the papers."""
        return self.column(header) or self._by_position(header)

    def is_mapped(self, header: str) -> bool:
        """Tell whether `[columns]` maps a header. Mapping "Q1" does not affect an entry sheet's column q1."""
        key = header_key(header)
        if key not in self._mapped:
            return False
        return key in self._mapped_ids or not (self._has_id(header) and self._mapped[key].question)

    def number_in(self, name: str) -> int | None:
        """Return the number in "Question 1", "Q1", "Answer 1" or "1"; None if mapped or an exact id."""
        name, mapped = self._without_answer_to(name), self.is_mapped(name)
        numbered = None if mapped or self._has_id(name) else _NUMBERED.match(name)
        return int(numbered[1] or numbered[2]) if numbered else None

    def is_unclear(self, name: str) -> bool:
        """Tell whether the number in a name could mean several questions, by id or by place on a paper."""
        number = self.number_in(name)
        there = self.numbering.questions_at(number or 0)
        named = self.question_id(str(number))
        return len(there | {named} if named and there else there) > 1

    def is_removed(self, name: str) -> bool:
        """Tell whether the number in a name belongs to a question that has left the exam file."""
        named = self.question_id(str(self.number_in(name)))
        return named is not None and named not in self._issued.questions

    def _by_position(self, name: str) -> Column | None:
        """Return the column for "Question 2" if no id is q2 and all papers agree on the second question."""
        name = self._without_answer_to(name)
        number = self.number_in(name)
        there = self.numbering.questions_at(number or 0)
        if len(there) != 1 or not header_key(name).startswith(_QUESTION_WORDS):
            return None
        return self._of_question(_NUMBERED.sub(lambda _: f"{min(there)} ", name, count=1))

    def question_in_cell(self, text: str) -> str:
        """Return the id of the question that a long file's cell names, or else the cell's text."""
        if text in self._issued.questions:
            return text
        mapped = self._mapped[header_key(text)].question if self.is_mapped(text) else ""
        if named := mapped or self.question_id(text):
            return named
        column = self._by_position(f"Question {text}" if text.isdecimal() else text)
        return column.question if column and _NUMBERED.fullmatch(text) else text

    def is_marked_by_hand(self, question: str) -> bool:
        """Tell whether a person marks any part of a question. A printed number counts as True."""
        parts = self.parts(question).values()
        return not parts or any(part.by_hand for part in parts)

    def _has_id(self, name: str) -> bool:
        """Tell whether a name starts with a question's id, spelled exactly as in the exam file."""
        name = name.strip()
        return any(
            name.startswith(id) and _words(name)[: len(words)] == list(words)
            for words, id in self._by_words.items()
        )

    def _without_answer_to(self, header: str) -> str:
        """Turn "Answer 1" into "Question 1", and "Answer to q1" into "q1"."""
        prefix = _ANSWER_TO.match(header)
        rest = header[prefix.end() :] if prefix and not self._has_id(header) else ""
        return (f"Question {rest}" if rest[:1].isdigit() else rest) or header

    def known(self, keys: Sequence[str]) -> int:
        """Count the cells of a row that look like headers; 0 if no cell heads an id, name or code."""
        if not any(key in self._mapped or _ROLE_OF.get(key) in WHO_ROLES or _asked(key) for key in keys):
            return 0
        titles = (
            "question",
            "answer",
            "response",
            *(key for key in self._ids if len(key) > 1 and not key.isdigit()),
        )
        return sum(
            key in self._mapped
            or key in _ROLE_OF
            or key in self._ids
            or key.startswith(titles)
            or bool(_asked(key))
            for key in keys
        )

    def question_id(self, text: str) -> str | None:
        """Return the id of the question that "q1", "Q 1", "Question 1" or "1" names."""
        if text in self._issued.questions:
            return text
        if exact := self._by_words.get(tuple(_words(text))):
            return exact
        key = header_key(text)
        number = key.removeprefix("question")
        return self._ids.get(key) or (self._ids.get(f"q{number}") if number.isdigit() else None)

    def _target(self, header: str, target: str) -> Column:
        role = _ROLE_OF.get(header_key(target))
        column = self._of_question(target, exactly=True) or _by_printed_number(target)
        column = column or (Column(role) if role else None)
        if not column:
            with located(f"{self._issued.exam.path}: columns: {header!r}"):
                raise unknown("column", target, [*get_args(Role), *self._question_targets()])
        return column

    def _question_targets(self) -> list[str]:
        parts = [f"{name} {part}" for name in self._newest for part in self.parts(name)]
        return [*self._issued.questions, *parts]

    def _of_question(self, header: str, *, exactly: bool = False) -> Column | None:
        """Return the column for a header that starts with a question. With `exactly`, no title may follow."""
        maximum = _MAXIMUM.search(header)
        header = STATED_POINTS.sub("", header)
        bracketed = _BRACKETED_BOX.fullmatch(header)
        title = _MAXIMUM.sub("", bracketed[1] if bracketed else header)
        question, rest = self._leading_question(_words(title))
        if (first := title.partition(" (")[0]) in self._issued.questions:  # "q1 (a)" is not question q1a
            question, rest = first, _words(title[len(first) :])
        if question is None:
            return None
        if question not in self._issued.questions or (
            _NOT_ANSWERS.fullmatch("".join(rest)) and not self._is_part(question, rest)
        ):
            return Column("ignore")
        parts = self.parts(question)
        part, after = leading_part(title, rest, parts)
        box = box_named("".join(after), parts[part].labels if part else ())
        if bracketed:
            box = self._box(bracketed[2], question, part) if part else None
            if box is None and header_key(bracketed[2]) in ("score", "feedback"):
                return Column("ignore")  # Google Forms' own marking
        if rest in (["code"], ["variant"], ["variant", "code"], ["version"]):
            return Column("code", question)
        if after in (["score"], ["mark"], ["marks"]):
            return Column("score", question, part, out_of=maximum[1] if maximum else "")
        if bracketed:
            part = part or part_named(bracketed[2], parts) or ""
        unexplained = box is None and (after or bracketed)
        return None if exactly and unexplained else Column("answer", question, part, box)

    def _box(self, text: str, question: str, part: str) -> int | str | None:
        """Find a box by the label that it has on any paper, or else by its number."""
        labels = self.parts(question)[part].labels
        if (text in labels and len(labels) > 1) or text.startswith("box "):
            return box_named(text, labels)
        if question not in self._labels:
            found = self._labels[question] = {}
            for code, record in self._issued.lock.variants.items():
                with suppress(InputError):  # Grading reports a broken variant, if anyone answered it.
                    parts = self._issued.item(code).variant.parts if record.question == question else {}
                    for name, one in parts.items():
                        found.setdefault(name, {}).update(dict.fromkeys(one.labels))
        label = box_named(text, list(self._labels[question][part]))
        return label if isinstance(label, str) else box_named(text, labels)

    def _is_part(self, question: str, words: list[str]) -> bool:
        parts = self.parts(question)
        return len(parts) > 1 and "".join(words) in map(header_key, parts)

    def _leading_question(self, words: list[str]) -> tuple[str | None, list[str]]:
        for count in range(min(len(words), 20), 0, -1):
            if question := self._by_words.get(tuple(words[:count])):
                return question, words[count:]
        if len(words) > 1 and words[0] in _QUESTION_WORDS:
            return self.question_id(words[1]), words[2:]
        return self._ids.get(words[0]) if len(words) == 1 else None, []

    @cached_property
    def _newest(self) -> dict[str, str]:
        variants = self._issued.lock.variants
        return {v.question: code for code, v in variants.items() if v.question in self._issued.questions}

    def parts(self, question: str) -> dict[str, Part]:
        if question not in self._parts and question in self._newest:
            self._parts[question] = self._issued.item(self._newest[question]).variant.parts
        return self._parts.get(question, {})


def says_answer(header: str) -> bool:
    """Tell whether a header says that its column holds answers, as "Answer 1" and "Q1 response" do."""
    return _SAYS_ANSWER.match(header[:200]) is not None


def _by_printed_number(header: str) -> Column | None:
    """Return the column for "printed 2", "printed 2 b" or "printed 2 [3]": each paper's second question."""
    found = _PRINTED.fullmatch(tidy(header).lower())
    if not found:
        return None
    number, part, box, role = found.groups()
    label = f"({part})" if part else ""
    return Column(_ROLE_OF[role or "answer"], printed(int(number)), label, int(box) - 1 if box else None)


def _words(header: str) -> list[str]:
    """Split a header into runs of letters and of digits, so that "Q2a" starts with q2 and "Q21" does not."""
    return [
        header_key(word) for word in re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", tidy(header)))
    ]


def _asked(key: str) -> Role | None:
    asked = _ASKING.fullmatch(key[:200])
    role = _ROLE_OF.get(asked[1]) if asked else None
    return role if role in WHO_ROLES else None


def is_entry_sheet(keys: Sequence[str]) -> bool:
    """Tell whether these are an entry sheet's headers, even if a TA has deleted its first or last column."""
    is_like_one = {"studentid", "name", "papercode"} <= {*keys} and TIMESTAMP_HEADERS.isdisjoint(keys)
    return header_key(ENTRY_SHEET_HEADER) in keys or is_like_one
