"""Noticing answers to the variant that was shown to everyone, when nothing says that they are."""

from ...templates.errors import InputError
from ...templates.marking import mark
from .papers import SHOWN
from .results import Results


def check_not_shown(results: Results) -> None:
    """Stop if more of the class answered the shown variant than their own."""
    issued = results.issued
    paper = issued.lock.current_papers().get((SHOWN, SHOWN))
    for item in issued.paper(paper).items if paper else ():
        name, lead = item.question.id, 0
        for student in results.students:
            result = student.questions.get(name)
            if result and result.item and result.marks and result.item.code != item.code:
                typed = {part: answer.typed for part, answer in result.parts.items()}
                lead += (mark(item.variant, typed).credit == 1) - (result.marks.credit == 1)
        # Choices have so few keys that a weak class could match the shown one by chance.
        if lead > 1 and not all(part.options for part in item.variant.parts.values()):
            raise InputError(
                f"the answers to {name} fit the variant that was shown to everyone better than the students' "
                f"own. Say which they answer, with --issue {SHOWN} or --issue 1."
            )
