"""What one sheet of a Top Hat export holds: students, typed answers, or only Top Hat's own marks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ....generator.issuing.issued_exam import IssuedExam
from ...tables.rows import Row, Table, Worksheet, header_key, tidy
from ..columns.export_columns import counter_column
from ..columns.headers import MOCK_HEADER, TIMESTAMP_HEADERS, WHO_ROLES, Column, Headers, is_entry_sheet
from ..typed_codes import CODE

ANSWER, QUESTION = Column("answer"), Column("question")

_IGNORED = Column("ignore")
_WHO = (Column("student"), Column("name"))
_TOP_HAT_WORDS = re.compile(r"correctness|participation(?:score|weight|points|grade)|tophat")
_OWN_MARKS = re.compile(
    r"(?:correctness|participation|weight|score|grade|points|percent(?:age)?|correct(?:answers?)?|"
    r"total|average|attempts?|time|timestamp|date|(?:answered|submitted)(?:at|on)?|status|type)\d*$"
)
_SAYS_ANSWER = re.compile(r"\b(?:answer|response|submission)s?\b", re.IGNORECASE)
_ANSWER = re.compile(
    r"(?:students?|submitted|last|latest|final|typed)?(?:answer|response|submission)s?(?:text)?"
)
_QUESTION = re.compile(r"(?:question|item)(?:title|name)")
_SUMMARY = re.compile(
    r"(?:class|course|overall|grand)?(?:average|avg|mean|median|total|summary|max|maximum|min|minimum|count|"
    r"weight|pointspossible|possiblepoints|standarddeviation)s?(?:score|grade|points|responses|students)?"
)
_USUAL_MARKS = {quarters / 4 for quarters in range(41)} | {25, 50, 75, 100}
_PERCENT_OR_DASH = re.compile(r"\d+(?:[.,]\d+)? ?%|-+")
_DECIMAL = re.compile(r"\d{1,9}(?:[.,]\d+)?")
_TITLE_BREAK = re.compile(r"[:|()\[\]]|\s[-–—/]\s")
_LONGEST_TITLE = 300
_MOST_TRIED = 20


@dataclass(frozen=True)
class Titles:
    """Reads the titles that the instructor gave to questions in Top Hat."""

    issued: IssuedExam
    headers: Headers

    def question(self, titles: Iterable[str]) -> str:
        """Return the one question that the titles name, or "". Top Hat's own "Question 1" ranks last."""
        ranked: dict[int, set[str]] = {}
        for title in titles:
            for piece in (title, *_TITLE_BREAK.split(title[:_LONGEST_TITLE])):
                if (column := self.headers.column(piece[:_LONGEST_TITLE])) and column.question:
                    numbered = header_key(piece).startswith("question") or piece.strip()[:1].isdigit()
                    rank = 0 if self.headers.is_mapped(piece) else 2 if numbered else 1
                    if rank < 2 or not self.headers.is_unclear(piece):
                        ranked.setdefault(rank, set()).add(column.question)
            if code := self.code([title]):
                ranked.setdefault(1, set()).add(self.issued.lock.variants[code].question)
        best = ranked[min(ranked)] if ranked else set[str]()
        return min(best) if len(best) == 1 else ""

    def code(self, titles: Iterable[str]) -> str:
        """Return a variant's code that is in the titles, or "". Such a variant was shown to everyone."""
        codes = (found[1].upper() for title in titles for found in CODE.finditer(title))
        return next((code for code in codes if code in self.issued.lock.variants), "")

    def is_from_sheet(self, title: str) -> bool:
        """Tell whether a title has what the Top Hat sheet gives: a question's id, and its title or a code."""
        question = self.issued.questions.get(self.question([title]))
        if question is None:
            return False
        words = header_key(question.id + (question.title or question.template.title))
        return words in header_key(title[:_LONGEST_TITLE]) or bool(self.code([title]))

    def is_title(self, text: str) -> bool:
        """Tell whether a cell has a title around a question's id, as "q1: any words" and not "q1 (a)" has."""
        has_words = re.search(r"[:|]|\s[-–—]\s", text) and self.question([text])
        return bool(has_words) or self.is_from_sheet(text)

    def is_whole(self, title: str) -> bool:
        """Tell whether a title is only a question's id and title, even if it ends in a word like "weight"."""
        question = self.issued.questions.get(self.question([title]))
        if question is None:
            return False
        full = question.id + (question.title or question.template.title)
        return header_key(title) in (header_key(question.id), header_key(full))


@dataclass(frozen=True)
class AnswerColumn:
    index: int
    question: str
    """The question's id, or "" when another column names the question of each row."""
    code: str
    certain: bool
    """Whether the column surely holds answers. A column under a bare question title may hold marks."""


class ExportSheet:
    def __init__(self, sheet: Worksheet, table: Table, titles: Titles) -> None:
        self.sheet, self.table, self._titles = sheet, table, titles
        above = [cell for row in sheet.rows if row.line < table.header.line for cell in row.cells]
        self._names = [sheet.name, *filter(str.strip, above)]
        self.roles = list(map(self._role, table.header.cells, table.keys))
        self.rows = tuple(row for row in table.rows if not self._is_summary(row))
        for index, role in enumerate(self.roles):
            if role == QUESTION and not any(row.cell(index).strip() for row in self.rows):
                self.roles[index] = _IGNORED
        if (counter := counter_column(table, self.roles, titles.headers, titles.issued)) is not None:
            self.roles[counter] = _IGNORED
        if ANSWER in self.roles and QUESTION not in self.roles:
            unknown = (at for at, role in enumerate(self.roles) if not role and self._is_filled(at))
            if (titled := next(filter(self._holds_titles, unknown), None)) is not None:
                self.roles[titled] = QUESTION
        self.lacks_question = ANSWER in self.roles and QUESTION not in self.roles
        self.unclear = [index for index, role in enumerate(self.roles) if not role and table.keys[index]]

    def _role(self, cell: str, key: str) -> Column | None:
        column = self._titles.headers.column(cell)
        if self._titles.headers.is_mapped(cell) or (column and column.role in WHO_ROLES):
            return column
        if _OWN_MARKS.search(key) and not self._titles.is_whole(cell):
            return _IGNORED
        if _ANSWER.fullmatch(key):
            return ANSWER
        if _QUESTION.fullmatch(key):
            return QUESTION
        if key.startswith(("question", "answer", "response")) and self._titles.headers.is_unclear(cell):
            column = None
        return column or (Column("answer", name) if (name := self._titles.question([cell])) else None)

    def _texts(self, index: int) -> list[str]:
        """Return the different texts in a column."""
        return list(dict.fromkeys(text for row in self.rows if (text := tidy(row.cell(index)))))

    def _is_filled(self, index: int) -> bool:
        return all(row.cell(index).strip() for row in self.rows)

    def _holds_titles(self, index: int) -> bool:
        return any(map(self._titles.is_title, self._texts(index)))

    def is_from_top_hat(self, only_answers: bool) -> bool:
        """Tell an export by its layout and titles. `only_answers` says that no sheet has a question column.

        Top Hat's own columns are not established. They matter only where questions are bare ids, and the
        sheet can be read as a long or wide table without them.
        """
        if MOCK_HEADER in self.table.keys or is_entry_sheet(self.table.keys):
            return False
        return self._has_top_hats_words() or self._is_for_one_question(only_answers) or self._has_titles()

    def _has_top_hats_words(self) -> bool:
        keys, rows = self.table.keys, self.table.rows
        return (
            any(_TOP_HAT_WORDS.search(key) for key in (*keys, *map(header_key, self._names)))
            or any(key.endswith("weight") and self.roles[i] == _IGNORED for i, key in enumerate(keys))
            or any("classaverage" in map(header_key, row.cells[:8]) for row in (*rows[:3], *rows[-6:]))
        )

    def _is_for_one_question(self, only_answers: bool) -> bool:
        if not self.lacks_question or Column("code") in self.roles:
            return False
        if self._titles.question(self._names):
            return True
        # Questions may be named over two header rows, in the headers, or in a column with an unknown header.
        cells = (text for at in self.unclear for text in self._texts(at) if not text.isdigit())
        return only_answers and not (
            any(self._titles.question([name]) for name in self._names)
            or any(role and role.question for role in self.roles)
            or any(map(self._titles.headers.question_id, cells))
        )

    def _has_titles(self) -> bool:
        titles, cells, keys = self._titles, self.table.header.cells, self.table.keys
        # A score that a person gave is read only from Bellmark's own layouts, which name questions by id.
        scored = {c.question for c in map(titles.headers.column, cells) if c and c.role == "score"}
        if ANSWER in self.roles and QUESTION in self.roles:
            at = self.roles.index(QUESTION)
            if scored and any(map(titles.headers.question_id, self._texts(at))):
                return False
            return bool(_QUESTION.fullmatch(keys[at])) or self._holds_titles(at)
        # In a form's export every row is a submission. Top Hat also lists those who answered nothing.
        is_form = any(key in TIMESTAMP_HEADERS and self._is_filled(at) for at, key in enumerate(keys))
        if is_form or any(name and titles.headers.is_marked_by_hand(name) for name in scored):
            return bool(titles.code(cells))
        return any(map(titles.is_from_sheet, cells))

    def _is_summary(self, row: Row) -> bool:
        """Tell whether a row is a summary. A student called Max has an id or email, or is on the roster."""
        who = [tidy(cell) for cell, role in zip(row.cells, self.roles, strict=False) if role in _WHO]
        keys = [key for key in map(header_key, who) if key]
        if not keys:
            return any(_SUMMARY.fullmatch(header_key(cell)) for cell in row.cells[:8])
        if not _SUMMARY.fullmatch(keys[0]) or not all(k.isdigit() or _SUMMARY.fullmatch(k) for k in keys):
            return False
        students = self._titles.issued.lock.students.values()
        return not any(
            header_key(name) in keys for s in students for name in (s.id, s.login, s.sis_id) if name
        )

    def answer_columns(self, alone: bool) -> list[AnswerColumn]:
        """Return the columns of typed answers. With `alone`, the file's name may name the question."""
        titles = self._titles
        names = [*self._names, self.sheet.path.stem] if alone else self._names
        questions = titles.issued.questions
        own = titles.question(names) or (min(questions) if alone and len(questions) == 1 else "")
        found: list[AnswerColumn] = []
        for index, (cell, role) in enumerate(zip(self.table.header.cells, self.roles, strict=True)):
            if role == ANSWER and not self.lacks_question:
                found.append(AnswerColumn(index, "", "", True))
            elif role == ANSWER and own:
                found.append(AnswerColumn(index, own, titles.code(names), True))
            elif role and role.role == "answer" and role.question:
                certain = titles.headers.is_mapped(cell) or bool(_SAYS_ANSWER.search(cell))
                if certain or not self._holds_marks(index, role.question):
                    code = titles.code([cell, *names] if role.question == own else [cell])
                    found.append(AnswerColumn(index, role.question, code, certain))
                else:
                    self.unclear.append(index)
        return found

    def _holds_marks(self, index: int, question: str) -> bool:
        """Tell whether a column holds Top Hat's own marks, which must never be read as answers.

        Other numbers up to 100 may be marks too. They are answers if a quarter are right for some variant.
        """
        texts = self._texts(index)
        odd = [
            text for text in texts if not (_PERCENT_OR_DASH.fullmatch(text) or _number(text) in _USUAL_MARKS)
        ]
        if not all(0 <= _number(text) <= 100 for text in odd):
            return False
        issued, tried = self._titles.issued, odd[:_MOST_TRIED]
        codes = (code for code, variant in issued.lock.variants.items() if variant.question == question)
        graders = [g for code in codes for g in issued.item(code).variant.graders.values()] if odd else []
        right = sum(
            any(g.grade(text).status == "correct" for g in graders if len(g.key) == 1) for text in tried
        )
        return not right or 4 * right < len(tried)


def _number(text: str) -> float:
    """Return the number in a cell, or -1 if the cell holds no mark."""
    return float(text.replace(",", ".")) if _DECIMAL.fullmatch(text.strip()) else -1
