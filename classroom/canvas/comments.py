"""The comments that students get in Canvas: marks, a marker's words and, on request, the solutions."""

import re
from collections.abc import Iterator
from html import unescape

from ...generator.document import markdown_blocks, solution_blocks
from ...generator.document.text import to_text
from ...templates.framework.parts import labels_of
from ..grading.results import QuestionResult, StudentResult, points_text
from ..reports.rubric_items import rubric_rows

_MAX_CHARACTERS = 60_000
"""Canvas refuses a comment of 65,536 characters or more."""
_MARKS_ONLY = re.compile(r"Marks: [\d.]+ of [\d.]+(?:\s+By part:(?: \S+ [\d.]+ of [\d.]+;?)+)?")


def question_comment(result: QuestionResult, *, solutions: bool) -> str:
    return _safe("\n".join([f"Marks: {_marks(result)}", *_details(result, solutions)]))


def total_comment(title: str, result: StudentResult, *, solutions: bool) -> str:
    """Return the comment on a whole submission, or "" for a student who gave no responses."""
    if not result.questions:
        return ""
    lines = [f"{title}: {points_text(result.total)} of {points_text(result.out_of)}"]
    for name, question in result.questions.items():
        lines += [f"{name}: {_marks(question)}", *_details(question, solutions)]
    return _safe("\n".join(lines))


def is_marks_only(comment: str) -> bool:
    """Tell whether Bellmark wrote a question's comment, and nobody has added to it."""
    return bool(_MARKS_ONLY.fullmatch(comment))


def is_latest(comment: str, title: str, comments: list[str]) -> bool:
    """Tell whether `comment` is Bellmark's latest among `comments`, which are in the order they were made."""
    ours = [text for text in map(bare_text, comments) if text.startswith(bare_text(_safe(f"{title}:")))]
    return ours[-1:] == [bare_text(comment)]


def bare_text(comment: str) -> str:
    """Return a comment without tags and spaces, to compare it whether or not Canvas has made it HTML."""
    return "".join(unescape(re.sub(r"</?\w+ ?/?>", "", comment)).split())


def _marks(result: QuestionResult) -> str:
    if result.question.void == "remove":
        return "withdrawn, so it does not count"
    remark = {"void": " (withdrawn, so everyone gets its points)", "missing": " (no answer)"}
    return f"{points_text(result.points)} of {points_text(result.out_of)}{remark.get(result.state, '')}"


def _details(result: QuestionResult, solutions: bool) -> Iterator[str]:
    if result.item is None:
        return
    is_graded, has_parts = result.state == "graded", len(result.parts) > 1
    labels = labels_of(result.item.variant.parts.values())
    if is_graded and has_parts:
        parts = (
            f"{labels[name]} {points_text(part.points)} of {points_text(part.out_of)}"
            for name, part in result.parts.items()
        )
        yield f"By part: {'; '.join(parts)}"
    for name, part in result.parts.items():
        label = f"{labels[name]} " if has_parts else ""
        for (_, sign, words), text, points in rubric_rows(part) if is_graded else ():
            yield f"{label}{sign} {words}: {to_text(text)} ({points})"
        if part.comment and not part.pending:
            yield f"{label}The marker's comment: {part.comment}"
    if is_graded and solutions:
        messages = (mistake.message for part in result.parts.values() for mistake in part.marks.mistakes)
        yield from (to_text(markdown_blocks(message)) for message in dict.fromkeys(messages))
        if solution := solution_blocks(result.item.variant, with_guides=False):
            yield f"Solution of variant {result.item.code}:\n{to_text(solution)}\n"


def _safe(text: str) -> str:
    """Cut a comment to length, and put a space in "<x", which Canvas may take for the start of a tag."""
    return re.sub(r"<(?=[\w/!?])", "< ", text)[:_MAX_CHARACTERS].strip()
