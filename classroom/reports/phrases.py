"""Counts, shares and chances in words, with no more digits than they deserve."""

_RAREST = 1_000_000


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(share: float) -> str:
    return f"{share:.0%}"


def roughly(least: float, most: float) -> str:
    """An expected count that lies between two estimates."""
    if most < 0.5:
        return "under 1"
    return f"about {most:,.0f}" if round(least) == round(most) else f"{least:,.0f} to {most:,.0f}"


def how_often(chance: float) -> str:
    if chance >= 0.95:
        return "nearly all"
    if chance >= 0.15:
        return f"{round(10 * chance)} in 10"
    if chance * _RAREST < 1:
        return "fewer than 1 in a million"
    # Cut to one digit, so that it never sounds rarer than it is.
    odds = str(int(1 / chance))
    return f"1 in {int(odds[0].ljust(len(odds), '0')):,}"
