"""The templates by topic, in the order in which a course meets them."""

from collections.abc import Collection, Sequence

from .catalog import story_names

TOPICS = {
    "Returns and values": ("discounted-sum", "policy-value"),
    "Planning": ("move-stay", "grid-policy", "value-iteration", "policy-iteration", "discount-switch"),
    "Learning from experience": (
        "model-estimate",
        "td-monte-carlo",
        "q-learning-trace",
        "sarsa-trace",
        "cliff-walk",
    ),
    "Exploration": ("epsilon-greedy", "softmax-policy", "ucb", "exploration-audit"),
    "Approximation and policy gradients": ("fitted-q", "reinforce"),
    "Any topic": ("concepts", "fixed"),
}


def by_topic(names: Sequence[str], own: Collection[str] = ()) -> dict[str, list[str]]:
    """Group the names under headings. One of `own` is the instructor's, even if a built-in has its name."""
    built_in = {**TOPICS, "Story scenarios: whole exam questions": story_names()}
    groups = {
        topic: [name for name in members if name in names and name not in own]
        for topic, members in built_in.items()
    }
    placed = {name for members in groups.values() for name in members}
    groups["Your own"] = [name for name in names if name not in placed]
    return {topic: members for topic, members in groups.items() if members}
