"""Reading Bellmark's own layouts: long (a row per answer) and wide (a row per student, or entry sheet)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ...generator.variants.codes import tidy_code
from ...templates.framework.errors import InputError
from .. import roster_headers as roster
from ..matching import without_marker
from ..tables.rows import Row, Table, Worksheet, column_letters, find_table, header_key, tidy
from .cells import as_typed
from .columns import export_columns
from .columns.header_rows import under_one_header
from .columns.headers import MOCK_HEADER, TIMESTAMP_HEADERS, Column, Headers, is_entry_sheet
from .columns.help import MOST_SHOWN, mapping_message
from .columns.unclear_numbers import refuse_unclear_numbers
from .numbering import printed_number
from .records import Context, Respondent, Response
from .typed_codes import with_typed_code

LEFT_BLANK = ("-", "–", "—", "−")
ILLEGIBLE = "?"
_NOBODY = "anonymous"  # A form's email and name when nobody signs in.
_NOT_STUDENTS = {"pointspossible", "maxpoints", "maximumpoints", "overallaverage", "groupaverage"}
_ILLEGIBLE_DOUBT = "the answer was entered as illegible"


def read(sheets: Sequence[Worksheet], context: Context) -> Iterator[Response] | None:
    headers = Headers(context.issued)
    tables = [(sheet, _table(sheet, headers, context)) for sheet in sheets if sheet.rows]
    usable = [table for _, table in tables if table and (table.is_long or table.is_wide)]
    # A sheet of marks is refused only if no other sheet holds responses.
    for table in usable or [table for _, table in tables if table]:
        table.check_meaning(context)
    if not usable:
        return None
    for sheet, table in tables:
        if table not in usable:
            context.note(f"{sheet.place}: no responses were recognized on this sheet, so it was passed over.")
    return chain.from_iterable(table.responses(context) for table in usable)


def unrecognized(sheets: Sequence[Worksheet], context: Context) -> InputError:
    """Return the error for a file that fits no layout."""
    headers = Headers(context.issued)
    sheet = max(sheets, key=lambda sheet: len(sheet.rows))
    table = _table(sheet, headers, context)
    if table is None:
        widest = max(sheet.rows[:10], key=lambda row: len(row.cells))
        below = tuple(row for row in sheet.rows if row.line > widest.line)
        table = _classified(Table(widest, below), headers, context)
        table.check_meaning(context)
    lacking = "the answers to each question" if table.names_students else "the student"
    return table.mapping_error(f"cannot tell which column holds {lacking}", table.unknown_columns, context)


def _table(sheet: Worksheet, headers: Headers, context: Context) -> "ResponseTable | None":
    found = find_table(sheet, headers.known)
    return found and _classified(under_one_header(sheet, found, headers), headers, context)


def _classified(table: Table, headers: Headers, context: Context) -> "ResponseTable":
    """Work out what each column holds, ignoring a row counter, prompts and marks."""
    columns = list(map(headers.column_on_paper, table.header.cells))
    marks = export_columns.marks_columns(table, columns, headers)
    counter = export_columns.counter_column(table, columns, headers, context.issued)
    passed_over = {*marks, counter, *export_columns.prompt_columns(table, columns, headers)}
    columns = [Column("ignore") if at in passed_over else column for at, column in enumerate(columns)]
    return ResponseTable(table, headers, columns, marks)


class ResponseTable:
    def __init__(
        self, table: Table, headers: Headers, columns: export_columns.Columns = (), marks: Sequence[int] = ()
    ) -> None:
        self.table, self._headers, self._marks = table, headers, marks
        self.columns = columns or [headers.column(cell) for cell in table.header.cells]
        self._at: dict[Column, list[int]] = defaultdict(list)
        for index, column in enumerate(self.columns):
            if column and column.role != "ignore":
                self._at[column].append(index)
        self.unknown_columns = [
            index for index, column in enumerate(self.columns) if not column and table.keys[index]
        ]
        self._identifiers = sorted(self._at.pop(Column("student"), ()), key=self._rank)
        self._names = self._at.pop(Column("name"), ())
        self.names_students = bool(self._identifiers or self._names or Column("code") in self._at)
        says_what = Column("question") in self._at or Column("code") in self._at
        self._wide = [column for column in self._at if column.question and column.role != "code"]
        self.is_long = self.names_students and says_what and Column("answer") in self._at and not self._wide
        self.is_wide = self.names_students and bool(self._wide)

    def _rank(self, index: int) -> tuple[bool, bool, bool]:
        key = self.table.keys[index]
        mapped = self._headers.is_mapped(self.table.header.cell(index))
        return not mapped, key not in roster.ID_HEADERS, key in roster.EMAIL_HEADERS

    def check_meaning(self, context: Context) -> None:
        """Refuse a table of scores or marks, and question numbers that may not be the questions' ids."""
        table, keys = self.table, self.table.keys
        if keys[:3] == ("student", "name", "status") and keys[-1] == "total":
            raise InputError(f"{table.header.source}: is a table of scores, not of responses")
        if is_entry_sheet(keys):
            return
        export_columns.refuse_marks(table, self.columns, self._marks, self._headers)
        if self.is_long:
            variants = context.issued.lock.variants
            rows = (row for row in table.rows if tidy_code(self._cell(row, Column("code"))) not in variants)
            names = dict.fromkeys(tidy(self._cell(row, Column("question"))) for row in rows)
        else:
            names = [
                cell
                for cell, column in zip(table.header.cells, self.columns, strict=True)
                if column != Column("ignore") or self._headers.is_removed(cell)
            ]
        refuse_unclear_numbers(names, table.header, self._headers, context)

    def responses(self, context: Context) -> Iterator[Response]:
        self._check_columns(context)
        mock = is_mock(self.table)
        for row in self.table.rows:
            cells = (without_marker(row.cell(index)) for index in self._identifiers)
            identifiers = tuple(cell for cell in cells if cell and cell.lower() != _NOBODY)
            name = tidy(" ".join(map(row.cell, self._names)))
            who = Respondent(identifiers, "" if name.lower() == _NOBODY else name)
            if header_key(" ".join([*identifiers, who.name])) in _NOT_STUDENTS:
                continue
            common = Response(who, row.place(), code=self._cell(row, Column("code")), mock=mock)
            found = self._wide_row(row, common) if self.is_wide else self._long_row(row, common)
            found = list(map(_doubted_if_illegible, found))
            if len(row.cells) > len(self.columns):
                found = self._with_overflow(row, found)
            for response in found:
                response = with_typed_code(response, context.issued.lock)
                yield as_typed(response, self._headers.parts(response.question))

    def _check_columns(self, context: Context) -> None:
        for indexes in self._at.values():
            mapped = [i for i in indexes if self._headers.is_mapped(self.table.header.cell(i))]
            filled = [i for i in indexes if any(row.cell(i).strip() for row in self.table.rows)]
            indexes[:] = mapped or filled or indexes[:1]
            if len(indexes) > 1:
                letters = " and ".join(map(column_letters, indexes))
                raise self.mapping_error(
                    f"columns {letters} seem to hold the same thing; rename or map them", indexes, context
                )
        lacking = context.issued.questions.keys() - {column.question for column in self._wide}
        by_number = any(printed_number(column.question) for column in self._wide)
        if self.is_wide and lacking and self.unknown_columns and not by_number:
            cause = f"no column was found for {', '.join(sorted(lacking))}, and some columns were passed over"
            context.note(str(self.mapping_error(cause, self.unknown_columns, context)))

    def mapping_error(self, cause: str, unclear: Sequence[int], context: Context) -> InputError:
        header = self.table.header
        found = {
            column.question for index, column in enumerate(self.columns) if column and index not in unclear
        }
        lacking = [name for name in context.issued.questions if name not in found]
        unclear = (unclear or range(len(header.cells)))[:MOST_SHOWN]
        guesses = [] if self.names_students else ["student"]
        who = export_columns.student_column(self.table, unclear, context.issued) if guesses else None
        if who is not None:
            unclear = [who, *(index for index in unclear if index != who)]
        if Column("question") in self._at or Column("answer") in self._at:
            lacking = [role for role in ("question", "answer") if Column(role) not in self._at]
        guesses += ["ignore"] * (len(unclear) - len(guesses) - len(lacking)) + lacking
        pairs = zip(map(header.cell, unclear), guesses, strict=False)
        first = next(iter(context.issued.questions))
        return InputError(
            mapping_message(header, cause, pairs, context)
            + '\n\nA column can be "student", "name", "code", "question", "part", "answer" or "ignore"; '
            f'or a question ("{first}"), a part ("{first} PART") or an answer box ("{first} [1]").'
        )

    def _cell(self, row: Row, column: Column) -> str:
        return row.cell(self._at[column][0]) if column in self._at else ""

    def _long_row(self, row: Row, common: Response) -> list[Response]:
        question = self._headers.question_in_cell(tidy(self._cell(row, Column("question"))))
        return [
            replace(
                common,
                question=question,
                part=tidy(self._cell(row, Column("part"))),
                text=self._cell(row, Column("answer")),
                score=tidy(self._cell(row, Column("score"))),
            )
        ]

    def _wide_row(self, row: Row, common: Response) -> list[Response]:
        cells: dict[tuple[str, str], dict[Column, str]] = defaultdict(dict)
        for column in self._wide:
            cells[column.question, column.part][column] = self._cell(row, column).strip()
        # A form's row is a submission. A sheet's row may have been laid out for a student who never came.
        if TIMESTAMP_HEADERS.isdisjoint(self.table.keys) and not any(any(c.values()) for c in cells.values()):
            return []
        read = _from_entry_sheet if is_entry_sheet(self.table.keys) else _from_export
        found: list[Response] = []
        for (question, part), texts in cells.items():
            code = self._cell(row, Column("code", question)).strip() or common.code
            found += read(replace(common, question=question, part=part, code=code), texts)
        return found

    def _with_overflow(self, row: Row, found: list[Response]) -> list[Response]:
        """Flag the responses of a row with cells beyond the header: an unquoted comma may have shifted it."""
        doubt = f"the row has more cells than headers, as when a comma is not in quotes ({row.place()})"
        if self.is_wide:
            return [replace(response, doubt=doubt) for response in found]
        text = ", ".join(row.cells[self._at[Column("answer")][0] :])
        return [replace(response, text=text, doubt=doubt) for response in found]


def is_mock(table: Table) -> bool:
    return MOCK_HEADER in table.keys and any(row.cell(table.keys.index(MOCK_HEADER)) for row in table.rows)


def _from_export(common: Response, texts: dict[Column, str]) -> Iterator[Response]:
    """Yield the responses in one part's columns of an export, where an empty cell is a blank answer."""
    boxes = {column.box: text for column, text in texts.items() if column.box is not None}
    if any(boxes.values()):
        yield replace(common, boxes=boxes)
    for column, text in texts.items():
        if column.role == "score":
            yield replace(common, score=_with_maximum(text, column))
        else:
            yield replace(common, text=text if column.box is None else "")


def _from_entry_sheet(common: Response, texts: dict[Column, str]) -> Iterator[Response]:
    """Yield the response in one part's columns of an entry sheet, where an empty cell is not yet entered."""
    boxes: dict[int | str, str] = {}
    score = ""
    for column, text in texts.items():
        if column.role == "score":
            score = _with_maximum("0" if text in LEFT_BLANK else text, column) or score
        elif text:
            boxes[column.box or 0] = "" if text in LEFT_BLANK else text
    doubt = _ILLEGIBLE_DOUBT if any(ILLEGIBLE in text for text in texts.values()) else ""
    yield replace(common, boxes=boxes, score=score, doubt=doubt)


def _doubted_if_illegible(response: Response) -> Response:
    """Flag an answer of "?". A TA may write that on any sheet, and it must not score 0 as a blank."""
    texts = [response.text.strip(), *(response.boxes or {}).values()]
    return replace(response, doubt=_ILLEGIBLE_DOUBT) if ILLEGIBLE in texts else response


def _with_maximum(score: str, column: Column) -> str:
    """Turn the score "3" into "3 of 4", so that it keeps its share of the marks if the points change."""
    is_bare = score[-1:].isdigit() and "of" not in score.lower()
    return f"{score} of {column.out_of}" if is_bare and column.out_of else score
