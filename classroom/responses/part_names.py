"""What people call a part: its printed letter, its name or its number."""

from collections.abc import Mapping

from ...templates.framework.parts import Part, labels_of
from ..tables.rows import header_key


def by_letter(parts: Mapping[str, Part]) -> dict[str, str]:
    """Return each printed letter with the name of its part. An only part may be called a."""
    return {label.strip("()") or "a": name for name, label in labels_of(parts.values()).items()}


def shown_name(name: str, parts: Mapping[str, Part]) -> str:
    """Return a part's name after its printed label, as in "(b) policy"."""
    label = labels_of(parts.values()).get(name, "")
    return label if label == f"({name.lower()})" else f"{label} {name}".strip()


def part_named(text: str, parts: Mapping[str, Part]) -> str | None:
    """Return the name of the part that a person means. A bare b is a name first, and (b) a letter first."""
    if text in parts:
        return text
    letters, names = by_letter(parts), {header_key(name): name for name in parts}
    by_key = {str(number): name for number, name in enumerate(parts, 1)}
    by_key |= {header_key(shown_name(name, parts)): name for name in parts}
    by_key |= names | letters if ")" in text else letters | names
    key = header_key(text)
    return by_key.get(key) or by_key.get(key.removeprefix("part"))
