"""Fair variants outside any exam, for previews, audits and practice."""

import json
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from ..templates.catalog import find_template, own_scenario_files
from ..templates.framework.courses import course_conventions
from ..templates.framework.errors import InputError, located
from ..templates.framework.from_file import FROM_FILE
from ..templates.framework.rng import Rng
from ..templates.framework.typed_values import plain
from ..templates.scenarios.entries import template_of_entry
from ..templates.scenarios.scenario import Scenario
from .exam.papers import Item
from .exam.settings import Question
from .exam_file import check_against_sample, load_exam
from .issuing.class_settings import settle
from .issuing.new_papers import dealing_notes
from .variants.codes import new_code
from .variants.dealing import Dealer, is_for_self_quiz


def sample_question(
    template: str | Path, pins: Mapping[str, Any] | None = None, course: str | None = None
) -> Question:
    """Make a question from a built-in template's name, or from the path of an own template's folder."""
    name, home = Path(template).name, Path(template).parent
    found = find_template(name, home)
    conventions = course_conventions(course)
    if found is Scenario:
        raise InputError("scenario: it is written in an exam file, so give that file, or a scenario's name")
    if issubclass(found, Scenario):
        with located(found.name):
            found, pins = template_of_entry(found, {"set": pins or {}}, conventions), None
    return Question(
        found.name, found, pinned=found.parse_params(pins or {}), conventions=conventions, home=home
    )


def questions_in(
    target: str | Path, pins: Mapping[str, Any] | None, course: str | None, rng: Rng
) -> Sequence[Question]:
    """Return the questions of an exam file, or the one question of a template or a scenario's file."""
    if not is_exam_file(path := Path(target)):
        question = sample_question(path.with_suffix("") if path.is_file() else path, pins, course)
        if question.template.written_in_file:
            with located(question.id):
                check_against_sample(question)
        return [question]
    if pins or course:
        raise InputError("--set and --course are for a template; an exam file has its own")
    return settle(load_exam(path).questions, rng)


def is_exam_file(path: Path) -> bool:
    is_file = path.suffix == ".toml" or path.is_file() or (path / "exam.toml").is_file()
    return is_file and path not in own_scenario_files(path.parent)


def previews(dealer: Dealer, count: int = 1, seed: str | int | None = None) -> Iterator[Item]:
    """Yield variants that are vetted as an exam's are, from a random stream that no exam uses."""
    seed = secrets.token_hex(16) if seed is None else str(seed)
    codes: set[str] = set()
    for number in range(count):
        code = new_code(Rng("preview code", seed, dealer.question.id, number), codes)
        codes.add(code)
        yield Item(dealer.question, code, dealer.deal(Rng("preview", seed, dealer.question.id, number)))


def showable(
    question: Question, count: int = 1, seed: str | int | None = None, note: Callable[[str], None] = print
) -> Iterator[Item]:
    """Yield previews that anyone may see: they come from the self-quiz's share of the variants."""
    dealer = Dealer(question, self_quiz=True)
    shown: list[Item] = []
    for item in previews(dealer, count, seed):
        # A dealer turns to the exams' share when its own has run out.
        if is_for_self_quiz(next(reversed(dealer.uses))):
            shown.append(item)
        elif shown:
            note(f"found only {len(shown)} that are set aside from exams, so the previews repeat.")
            yield from islice(cycle(shown), count - len(shown))
            break
        yield item
    if not shown and not question.template.is_own_content():
        note("these settings leave no variant to set aside from exams, so an exam with them has these.")
    for message in dealing_notes(dealer):
        note(message)


def show(
    target: str | Path,
    count: int = 1,
    seed: str | int | None = None,
    *,
    pins: Mapping[str, Any] | None = None,
    course: str | None = None,
    note: Callable[[str], None] = print,
) -> Iterator[Item]:
    """Preview a template, or each question of an exam file. It reads no lock and issues nothing."""
    seed = secrets.token_hex(16) if seed is None else str(seed)
    for question in questions_in(target, pins, course, Rng("preview", seed)):
        if not is_exam_file(Path(target)):
            yield from showable(question, count, seed, note)
            continue
        # The instructor wants to see what the class can get, so the previews go on into the exams' share.
        with located(f"{target}: question {question.id}"):
            yield from previews(dealer := Dealer(question, self_quiz=True), count, seed)
        if not all(map(is_for_self_quiz, dealer.uses)) and not question.template.is_own_content():
            note(f"{question.id}: an exam can get some of these variants, so keep them from students.")
        for message in dealing_notes(dealer):
            note(f"{question.id}: {message}")


def as_json(item: Item) -> str:
    variant = item.variant
    parts = [
        {
            "name": name,
            "kind": part.kind,
            "key": key,
            "tolerance": plain(variant.tolerance if part.has_tolerance else 0),
        }
        for (name, part), key in zip(variant.parts.items(), variant.plain_key.values(), strict=True)
    ]
    problem = variant.problem
    record = {
        "question": item.question.id,
        "template": problem.name,
        "code": item.code,
        "params": {name: value for name, value in problem.plain_params.items() if name != FROM_FILE},
        "parts": parts,
    }
    return json.dumps(
        record | {"decimals": plain(variant.decimals), "conventions": vars(problem.conventions)}
    )


def as_text(item: Item, *, solution: bool = False) -> str:
    from .document.questions import question_blocks, solution_blocks
    from .document.text import to_text

    variant = item.variant
    sections = [
        f"{item.title} ({item.code})",
        to_text(question_blocks(variant, item.question.wording)),
    ]
    if solution:
        sections += ["Solution", to_text(solution_blocks(variant))]
    return "\n\n".join(section.strip("\n") for section in sections) + "\n"
