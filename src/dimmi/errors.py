"""The error that a user's mistake raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class DimmiError(Exception):
    """A mistake that the user can mend. The message says where, what and how."""


def suggest(name: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest choice, or else the first few."""
    known = list(choices)
    if close := get_close_matches(name, known, n=1):
        return f'Did you mean "{close[0]}"?'
    if not known:
        return "There are none yet."
    return f"Choose from: {', '.join(known[:12])}{', ...' if len(known) > 12 else '.'}"
