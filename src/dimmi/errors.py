"""The error that a user's mistake raises."""

from collections.abc import Iterable

SLIP = 80
"""How alike, in percent, two names are if one is probably a slip for the other."""


class DimmiError(Exception):
    """A mistake that the user can mend. The message says where, what and how."""


def closest(name: str, choices: Iterable[str], likeness: int) -> str | None:
    """None if no choice is so many percent alike."""
    from rapidfuzz import fuzz, process

    best = process.extractOne(
        name, list(choices), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=likeness
    )
    return best[0] if best else None


def did_you_mean(name: str, choices: Iterable[str], likeness: int = 60) -> str:
    return f'Did you mean "{close}"?' if (close := closest(name, choices, likeness)) else ""


def suggest(name: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest choice, or else the first few."""
    known = list(choices)
    if close := did_you_mean(name, known):
        return close
    if not known:
        return "There are none yet."
    return f"Choose from: {', '.join(known[:12])}{', ...' if len(known) > 12 else '.'}"
