"""Reading Top Hat's exports. Their layout is not established, so each sheet is searched for answers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....generator.issuing.issued_exam import IssuedExam
from ....generator.qti.canvas_items import question_type, read_choices
from ....templates.framework.errors import InputError
from ...tables.rows import Table, Worksheet, find_table, header_key
from ..columns.headers import WHO_ROLES, Column, Headers
from ..columns.help import mapping_message
from ..columns.unclear_numbers import refuse_unclear_numbers
from ..long_and_wide import ResponseTable
from ..numbering import printed_number
from ..records import Context, Respondent, Response
from .worksheets import ANSWER, QUESTION, AnswerColumn, ExportSheet, Titles

_UNANSWERED = re.compile(r"no(?:answer|response)|(?:not|un)answered|didnot(?:answer|respond)|notsubmitted")


def read(sheets: Sequence[Worksheet], context: Context) -> list[Response] | None:
    titles = Titles(context.issued, Headers(context.issued))
    tables = [(sheet, find_table(sheet, titles.headers.known)) for sheet in sheets]
    found = [ExportSheet(sheet, table, titles) for sheet, table in tables if table]
    only_answers = all(sheet.lacks_question for sheet in found)
    if not any(sheet.is_from_top_hat(only_answers) for sheet in found):
        return None
    alone = sum(sheet.lacks_question for sheet in found) == 1
    columns = {sheet: sheet.answer_columns(alone) for sheet in found}
    # A summary sheet heads its columns of marks with the same titles.
    certain = {column.question for own in columns.values() for column in own if column.certain}
    responses: list[Response] = []
    unplaced: list[str] = []
    for sheet, own in columns.items():
        own = [column for column in own if column.certain or not certain & {column.question, ""}]
        name = sheet.sheet.path.stem if alone else sheet.sheet.name
        if own:
            responses += _responses(sheet, own, titles, context, unplaced)
        elif sheet.lacks_question and not titles.headers.is_mapped(name):
            unplaced.append(
                _ask_for(sheet, "cannot tell which question these answers are to", [name], context)
            )
    widest = max(found, key=lambda sheet: (bool(sheet.unclear), len(sheet.table.keys)))
    responses = _of_those_present(responses, context.issued)
    if not responses:
        header = widest.table.header
        refuse_unclear_numbers(map(header.cell, widest.unclear), header, titles.headers, context)
        raise InputError(unplaced[0] if unplaced else _no_answers(widest, titles, context))
    lacking = context.issued.questions.keys() - {response.question for response in responses}
    if lacking and not unplaced and widest.unclear and not certain:
        unplaced.append(_no_answers(widest, titles, context))
    for message in unplaced:
        context.note(message)
    return responses


def _of_those_present(responses: Sequence[Response], issued: IssuedExam) -> list[Response]:
    """Drop students with no answer to this exam: Top Hat lists the whole course, so they were absent.

    An answer under an unknown title is kept only if its student lacks an answer to one of the questions.
    """
    listed: dict[Respondent, set[str]] = defaultdict(set)
    present: set[tuple[str, ...]] = set()
    for response in responses:
        if response.question in issued.questions or printed_number(response.question):
            listed[response.who].add(response.question)
            if not response.blank:
                present.add(response.who.identifiers)
    asked = set[str]().union(*listed.values())
    return [
        response
        for response in responses
        if response.who.identifiers in present
        and (response.question in asked or listed[response.who] != asked)
    ]


def _responses(
    sheet: ExportSheet, columns: Sequence[AnswerColumn], titles: Titles, context: Context, unplaced: list[str]
) -> Iterator[Response]:
    cells = _plain_headers(sheet, columns, titles.headers)
    table = ResponseTable(Table(replace(sheet.table.header, cells=cells), sheet.rows), titles.headers)
    if not (table.is_long or table.is_wide):
        raise InputError(_no_answers(sheet, titles, context))
    meanings = {column.question: (column.question, column.code) for column in columns if column.question}
    unknown_titles: dict[str, None] = {}
    for response in table.responses(context):
        if (title := response.question) not in meanings:
            meanings[title] = titles.question([title]), titles.code([title])
        question, code = meanings[title]
        if question:
            yield _as_answer(replace(response, question=question, code=response.code or code), context.issued)
        elif not response.blank and not titles.headers.is_mapped(title):
            unknown_titles[title] = None
            yield response
    unknown_titles.pop("", None)
    if unknown_titles:
        unplaced.append(
            _ask_for(sheet, "some titles name no question of the exam", list(unknown_titles), context)
        )


def _plain_headers(sheet: ExportSheet, columns: Sequence[AnswerColumn], headers: Headers) -> tuple[str, ...]:
    """Return a header row under which the sheet can be read as a long or wide table."""
    is_long = not columns[0].question
    cells: list[str] = []
    for cell, role in zip(sheet.table.header.cells, sheet.roles, strict=True):
        if role and role.role in WHO_ROLES:
            cells.append(cell)
        else:
            cells.append(role.role if is_long and role in (QUESTION, Column("part")) and role else "ignore")
    uses = Counter(column.question for column in columns)
    for column in columns:
        cell = sheet.table.header.cell(column.index)
        # The words of a title are not taken for the name of a part.
        names_a_part = headers.is_mapped(cell) or uses[column.question] > 1
        keep = names_a_part and sheet.roles[column.index] != ANSWER
        cells[column.index] = cell if keep else column.question or "answer"
    return tuple(cells)


def _as_answer(response: Response, issued: IssuedExam) -> Response:
    """Blank Top Hat's words for no answer, and replace a chosen option's whole text with the option."""
    if _UNANSWERED.fullmatch(header_key(response.text[:40])):
        return replace(response, text="")
    variant = issued.lock.variants.get(response.code)
    if response.text and variant and variant.question in issued.questions:
        item = issued.item(response.code)
        if question_type(item) == "multiple_choice_question":
            option = read_choices(item, [response.text])
            return response if option.doubt else replace(response, text=option.text)
    return response


def _no_answers(sheet: ExportSheet, titles: Titles, context: Context) -> str:
    table = ResponseTable(sheet.table, titles.headers)
    cause = (
        "cannot tell which columns hold the typed answers (Top Hat's gradebook export holds only marks)"
        if table.names_students
        else "cannot tell which column holds the student"
    )
    return str(table.mapping_error(cause, sheet.unclear, context))


def _ask_for(sheet: ExportSheet, cause: str, names: Sequence[str], context: Context) -> str:
    first = next(iter(context.issued.questions))
    return mapping_message(sheet.table.header, cause, ((name, first) for name in names), context)
